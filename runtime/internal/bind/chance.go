package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// checkPool checks the two forms of pool: a count and sides, or a text alone.
func (s *scope) checkPool(n *model.Node) {
	if len(n.Kids) > 1 {
		s.checkType(n.Kids[slices.Index(n.Site().Places, 0)], model.NumberSort)
		return
	}
	term := n.Kids[0]
	switch {
	case term.Op == model.Dice && len(term.Kids) == 0:
		s.errorf(n.Pos, diag.Arguments, "pool needs its dice in quotes, or else it would get only their total").
			WithFix(`write pool("%s")`, term.Source())
	case term.Known.IsPlain() && term.Known.Sort != model.TextSort:
		s.errorf(n.Pos, diag.Arguments, "pool needs a value for sides").
			WithFix(`call it like pool(3, 6), or with dice in a text: pool("{count}d6!")`)
	}
}

// dealtArgument binds what draw or shuffle deals. A name that both a deck and a table have means the deck.
func (s *scope) dealtArgument(arg lang.Expr) *model.Node {
	name, _ := arg.(*lang.Name)
	if literal, ok := arg.(*lang.Literal); ok && literal.Value.Kind() == value.KindText {
		name = lang.NameAt(literal, literal.Value.String())
	}
	if name != nil {
		decks, _ := s.things(name, accepts[model.DeckArg])
		tables, _ := s.things(name, accepts[model.TableArg])
		if len(decks) == 0 && len(tables) > 0 {
			return s.exprOfKind(arg, model.TableArg, "table")
		}
	}
	return s.exprOfKind(arg, model.DeckArg, "deck")
}

// checkDraw narrows what a draw may do and give, where it is known what it draws from.
func (s *scope) checkDraw(n *model.Node) {
	switch from := n.Kids[0].Value.Thing().(type) {
	case *model.Deck:
		n.Own &^= model.Opaque
	case *model.Table:
		if from.Table == nil {
			return
		}
		if from.Copies == nil {
			s.reportAt(from.NotDealt(), n.Kids[0].Pos)
		}
		s.warnOfGuessedOdds(from)
		n.Known = randomRowType(from)
	}
}

// checkRecord makes the fields of a record known, so that they may follow a dot.
func (s *scope) checkRecord(n *model.Node) {
	for _, name := range n.Site().Names {
		s.addField(model.PlainName(name))
	}
}
