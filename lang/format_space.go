package lang

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A spacer decides, for each token of a file in turn, whether a space goes before it. Its maps are by byte offset.
type spacer struct {
	text       string
	itemStarts map[int]bool
	checks     map[int]bool // where a require or an expect starts
	levels     map[int]bool // where an entry's level starts
	names      map[int]int  // where each name that may have several tokens starts, and where it ends
	spelledOut map[int]int  // the same for a name in an expression, if it has an apostrophe

	last, beforeLast token
	spelledOutEnd    int
	nameEnd          int
	afterOperand     bool // the last token ended an operand, so a bracket is a call or an index, and a minus subtracts
	afterSign        bool // the last token was a sign or the bar of a fraction, which no space follows
}

func newSpacer(text string, items []Item) *spacer {
	s := &spacer{
		text:       text,
		itemStarts: map[int]bool{},
		checks:     map[int]bool{},
		levels:     map[int]bool{},
		names:      map[int]int{},
		spelledOut: map[int]int{},
	}
	for _, item := range items {
		Inspect(item, s.note)
	}
	return s
}

func (s *spacer) note(node Node) bool {
	start := node.Pos().Offset
	switch item := node.(type) {
	case *Name:
		if strings.Contains(item.Text, "'") {
			s.spelledOut[start] = item.end
		}
		return false
	case Expr:
		return strings.ContainsAny(item.Source(), "'’‘")
	case *If:
		if !strings.HasPrefix(item.Source(), ifKeyword.String()) {
			return true // an else if, which goes on with the item before it
		}
	case *Check:
		s.checks[start] = true
	case *Use:
		s.noteNames(item.Target)
	case *Drop:
		s.noteNames(item.Words)
	case *Decl:
		s.noteNames(item.Name, item.Extends, item.From)
		if item.Level != nil {
			s.levels[item.Level.Pos().Offset] = true
		}
	}
	s.itemStarts[start] = true
	return true
}

func (s *spacer) noteNames(names ...*Name) {
	for _, name := range names {
		if name != nil {
			s.names[name.Pos().Offset] = name.end
		}
	}
}

// next moves on to t, and reports whether a space goes before it if it is on the same line as the last token.
func (s *spacer) next(t token) bool {
	spaced := s.spaceBefore(t)
	if end, startsName := s.names[t.start]; startsName {
		s.nameEnd = end
	}
	s.spelledOutEnd = max(s.spelledOutEnd, s.spelledOut[t.start])
	inName := t.start < s.nameEnd
	startsOperand := !s.afterOperand || s.levels[t.start] || s.itemStarts[t.start]
	s.afterSign = !inName && t.isSign() && startsOperand || s.isFractionBar(t)
	s.afterOperand = inName || t.start < s.spelledOutEnd || s.endsOperand(t)
	s.beforeLast = s.last
	s.last = t
	return spaced
}

func (s *spacer) endsOperand(t token) bool {
	switch t.kind {
	case wordToken:
		isBound := s.last.keyword == atKeyword && (t.keyword == leastKeyword || t.keyword == mostKeyword)
		return !isBound && !s.checks[t.start]
	case reservedToken:
		return t.isLiteral()
	case punctToken:
		return t.is(")") || t.is("]")
	}
	return true
}

func (s *spacer) spaceBefore(t token) bool {
	last := s.last
	_, startsName := s.names[t.start]
	switch {
	case startsName:
		return true
	case t.start < max(s.nameEnd, s.spelledOutEnd) || mayJoinAsDice(last, t):
		return t.start > last.end
	case t.is(",") || t.is(";") || t.is(")") || t.is("]") || s.isFractionBar(t):
		return false
	case last.end == s.nameEnd:
		return !t.is("(")
	case s.afterSign || last.is("(") || last.is("[") || last.is(".") || t.is("."):
		return false
	case last.operator.info().unspaced || t.operator.info().unspaced:
		return false
	case t.is("(") || t.is("["):
		return !s.afterOperand
	}
	return true
}

// isFractionBar reports whether t is the bar of a fraction written as one, like 1/2.
// In x/1/2 it is not, since x / 1/2 would seem to divide by a half.
func (s *spacer) isFractionBar(t token) bool {
	touchesNumber := s.last.kind == numberToken && s.last.end == t.start
	if !t.is("/") || !touchesNumber || s.beforeLast.is("/") || s.beforeLast.is("%") {
		return false
	}
	below := (&lexer{source: &diag.Source{Text: s.text}, text: s.text, at: t.end}).next()
	return below.kind == numberToken && below.start == t.end
}

// mayJoinAsDice reports whether two tokens would be one dice term if they touched, as (n) and d6 would.
func mayJoinAsDice(first, second token) bool {
	return second.is("(") && (first.kind == diceToken || first.kind == wordToken && strings.EqualFold(first.text, "d")) ||
		second.kind == diceToken && (first.is(")") || first.kind == diceToken)
}
