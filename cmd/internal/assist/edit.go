package assist

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

// These edits change one thing on a sheet, and leave the rest of the text as it is, comments included.
// A path is that of a [Written].

var errMoved = errors.New("the text has changed, and that is no longer there")

// AddEntry adds an entry to a sheet, or a facet to an entry. level may be "".
func AddEntry(text string, path []int, noun, name, level string) (string, error) {
	holder, err := declOn(text, path)
	if err != nil {
		return "", err
	}
	return checked(insertItem(text, holder, strings.TrimSpace(noun+" "+AfterNoun(name)+" "+level)))
}

// RemoveItem takes an entry out, with all that is inside it.
func RemoveItem(text string, path []int) (string, error) {
	entry, err := declOn(text, path)
	if err != nil {
		return "", err
	}
	return checked(cutItem(text, entry))
}

// SetLevel changes an entry's level.
func SetLevel(text string, path []int, level string) (string, error) {
	entry, err := declOn(text, path)
	if err != nil {
		return "", err
	}
	written, isValue := parseItem("level = " + level).(*lang.Value)
	if !isValue || written.Value.Source() != level || strings.Trim(level, "+-0123456789") != "" {
		return "", fmt.Errorf("a level is a whole number, and %q is not one", level)
	}
	switch {
	case valueIn(entry, "level") != nil:
		return SetValue(text, path, "level", level)
	case entry.Level != nil:
		return checked(replaceNode(text, entry.Level, level))
	}
	end := endOf(entry.Name)
	return checked(text[:end] + " " + level + text[end:])
}

// SetValue gives a stat or an option a formula. With none, it goes back to its default.
func SetValue(text string, path []int, name, formula string) (string, error) {
	holder, err := declOn(text, path)
	if err != nil {
		return "", err
	}
	old := valueIn(holder, name)
	formula = strings.TrimSpace(formula)
	switch {
	case formula == "" && old == nil:
		return text, nil
	case formula == "":
		return checked(cutItem(text, old))
	}
	line := name + " = " + formula
	written, isValue := parseItem(line).(*lang.Value)
	if !isValue || written.Value.Source() != formula {
		return "", fmt.Errorf("%s cannot be read as a value for %s; a text needs quotes around it", formula, name)
	}
	if old != nil {
		return checked(replaceNode(text, old.Value, formula))
	}
	return checked(insertItem(text, holder, line))
}

func declOn(text string, path []int) (*lang.Decl, error) {
	var found *lang.Decl
	items := parse(text)
	for _, i := range path {
		decls := declsIn(items)
		if i < 0 || i >= len(decls) {
			return nil, errMoved
		}
		found = decls[i]
		items = found.Body
	}
	if found == nil {
		return nil, errMoved
	}
	return found, nil
}

func valueIn(holder *lang.Decl, name string) *lang.Value {
	for _, item := range slices.Backward(holder.Body) {
		set, isValue := item.(*lang.Value)
		if isValue && set.Keyword == "" && set.Value != nil && value.Fold(set.Name.Text) == value.Fold(name) {
			return set
		}
	}
	return nil
}

// checked refuses an edit that would leave a text that cannot be read.
func checked(edited string) (string, error) {
	_, faults := lang.Parse(&diag.Source{Text: edited}, limit.Limits{})
	if faults.Failed() {
		return "", fmt.Errorf("that change must be made in the text: %s", faults[0].Message)
	}
	return edited, nil
}

func endOf(node lang.Node) int { return node.Pos().Offset + len(node.Source()) }

func replaceNode(text string, node lang.Node, with string) string {
	return text[:node.Pos().Offset] + with + text[endOf(node):]
}

// insertItem puts an item last in a block: on a line of its own, unless the block ends on a line with other things.
func insertItem(text string, holder *lang.Decl, item string) string {
	end := endOf(holder)
	if !strings.HasSuffix(holder.Source(), "}") {
		return text[:end] + " { " + item + " }" + text[end:]
	}
	brace := end - 1
	before := strings.TrimRight(text[:brace], " \t")
	switch {
	case strings.HasSuffix(before, "\n"):
		indent := text[len(before):brace]
		return before + indent + "  " + item + "\n" + text[len(before):]
	case strings.HasSuffix(before, "{"), strings.HasSuffix(before, ","), strings.HasSuffix(before, ";"):
		return before + " " + item + " " + text[brace:]
	}
	return before + ", " + item + " " + text[brace:]
}

// cutItem takes out an item and one comma beside it, and its line if that leaves it empty.
func cutItem(text string, item lang.Node) string {
	const blanks = " \t"
	before := text[:item.Pos().Offset]
	after := strings.TrimLeft(text[endOf(item):], blanks)
	trimmed := strings.TrimRight(before, blanks)
	switch {
	case strings.HasPrefix(after, ","), strings.HasPrefix(after, ";"):
		after = strings.TrimLeft(after[1:], blanks)
	case strings.HasSuffix(trimmed, ","), strings.HasSuffix(trimmed, ";"):
		return trimmed[:len(trimmed)-1] + text[endOf(item):]
	case strings.HasSuffix(trimmed, "{") && strings.HasPrefix(after, "}"):
		return before + after
	}
	if strings.HasSuffix(trimmed, "\n") && strings.HasPrefix(after, "\n") {
		return trimmed + after[1:]
	}
	return before + after
}

var plainWords = regexp.MustCompile(`^\pL[\pL\pN'’]*(?:[ -][\pL\pN'’]+)*$`)

// AsFormula returns what was typed in a form as code. Plain words become the name that they spell, or else a text.
func (v View) AsFormula(typed string) string {
	typed = strings.TrimSpace(typed)
	if !plainWords.MatchString(typed) || v.Rules == nil {
		return typed
	}
	if written, isValue := parseItem("x = " + typed).(*lang.Value); isValue {
		switch written.Value.(type) {
		case *lang.Literal, *lang.Dice, *lang.Conditional, *lang.Unary:
			return typed
		case *lang.Binary:
			if strings.ContainsAny(typed, "0123456789") { // like d6-1, but not Hand-to-hand
				return typed
			}
		}
	}
	found, _ := v.Rules.Lookup(typed) // words that name nothing are a text
	if len(found) == 1 && found[0].Signature == "" && found[0].Noun != "event" {
		return found[0].Word
	}
	return value.Text(typed).Quoted()
}
