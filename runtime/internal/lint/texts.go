package lint

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// Texts are the short texts that rules write, by their lower case.
type Texts map[string][]writtenText

type writtenText struct {
	text string
	pos  diag.Pos
}

// Add notes a value, if it is a text that is short enough to be a keyword of the game.
func (t Texts) Add(v value.Value, pos diag.Pos) {
	const longest = 40
	if text, isText := v.AsText(); isText && text != "" && len(text) <= longest {
		lower := strings.ToLower(text)
		t[lower] = append(t[lower], writtenText{text, pos})
	}
}

// A comparedText is a text that a user's rule compares something with.
type comparedText struct {
	writtenText
	other *model.Node
}

// noteComparedTexts notes the texts on either side of ==, != or in.
func (l *linter) noteComparedTexts(n *model.Node) {
	isEquality := n.Op == model.Comparison && (n.Operator == model.Equal || n.Operator == model.NotEqual)
	if !isEquality && n.Op != model.Contains || l.Program.IsBuiltInText(n.Pos) {
		return
	}
	for side, operand := range n.Kids {
		other := n.Kids[1-side]
		if operand.Op != model.Const || other.Op == model.Const {
			continue
		}
		written := []lang.Node{operand.Syntax}
		if list, isList := operand.Syntax.(*lang.List); isList {
			for _, item := range list.Items {
				written = append(written, item)
			}
		}
		for _, node := range written {
			if literal, ok := node.(*lang.Literal); ok && literal.Value.Kind() == value.KindText {
				l.compared = append(l.compared, comparedText{writtenText{literal.Value.Filled(), literal.Pos()}, other})
			}
		}
	}
}

// checkComparedTexts warns of a comparison with a text that the rules spell only in another case, since case counts.
func (l *linter) checkComparedTexts() {
	if len(l.compared) == 0 {
		return
	}
	isLabel := map[diag.Pos]bool{}
	for _, sheet := range l.Sheets {
		markLabels(sheet.Entries, isLabel)
	}
	isCompared := map[diag.Pos]bool{}
	for _, c := range l.compared {
		isCompared[c.pos] = true
	}
	for _, c := range l.compared {
		if c.other.Calls(model.FnUpper, model.FnLower, model.FnCapitalize) || l.mayBeThing(c) {
			continue
		}
		readsLabel := strings.HasSuffix(c.other.Source(), "label")
		spellings := slices.DeleteFunc(l.spellingsOf(c), func(w writtenText) bool {
			return isCompared[w.pos] || isLabel[w.pos] && !readsLabel && w.text != c.text
		})
		if len(spellings) == 0 || slices.ContainsFunc(spellings, func(w writtenText) bool { return w.text == c.text }) {
			continue
		}
		typed, usual := value.Text(c.text).Quoted(), value.Text(spellings[0].text).Quoted()
		warning := l.suspect(c.pos, "the rules only ever write %s, and %s is not equal to that, since case counts in a text", usual, typed)
		warning.WithFix("write %s", usual).WithEdit(c.pos, typed, usual)
		if at := spellings[0].pos; at.Known() && !l.Program.IsBuiltInText(at) {
			warning.WithNote(at, "as it is written here")
		}
	}
}

// markLabels marks the places of entries' labels, which are capitalised for show.
func markLabels(entries []*model.Entry, isLabel map[diag.Pos]bool) {
	for _, entry := range entries {
		markLabels(entry.Inside, isLabel)
		for _, given := range entry.Given {
			if given.Index == model.LabelSpec {
				isLabel[given.Value.Body.Pos] = true
			}
		}
	}
}

// spellingsOf returns the ways in which the other side of a comparison may spell a text.
func (l *linter) spellingsOf(c comparedText) (found []writtenText) {
	add := func(names ...string) {
		for _, name := range names {
			if strings.EqualFold(name, c.text) {
				found = append(found, writtenText{text: name})
			}
		}
	}
	switch fieldName(c.other) {
	case "name", "noun":
		add(model.NamesOf(l.Lookup(c.text, nil))...)
	case "suit", "color":
		add("clubs", "diamonds", "hearts", "spades", "red", "black")
	case "side", "winner":
		for _, scene := range l.Scenes {
			for _, side := range scene.Sides {
				add(side.Name.Filled())
			}
		}
	}
	if len(found) > 0 {
		return found
	}
	lower := strings.ToLower(c.text)
	return slices.Concat(l.batch.Mentions.Texts[lower], l.batch.EarlierTexts[lower])
}

func fieldName(n *model.Node) string {
	if n.Op != model.Field {
		return ""
	}
	return n.Member().Folded
}

// thingWords are the names under which a unit, a trait or another declared thing is usually found.
var thingWords = strings.Fields("via actor target source holder parent trait action sheet turn scene ends")

// mayBeThing reports whether a text is likely compared with the thing that it names, which it equals in any case.
func (l *linter) mayBeThing(c comparedText) bool {
	switch c.other.Known.Sort {
	case model.UnitSort, model.HeldSort, model.ThingSort:
		return true
	case model.TextSort:
		return false
	}
	if len(l.Lookup(c.text, nil)) == 0 {
		return false
	}
	switch c.other.Op {
	case model.Field:
		return slices.Contains(thingWords, fieldName(c.other))
	case model.StepValue:
		return slices.Contains(thingWords, c.other.Source())
	}
	return c.other.Op != model.Setting && c.other.Op != model.GameState
}
