package bind

import (
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// suspect returns a warning about something that runs, but is almost surely not what was meant.
func suspect(pos diag.Pos, format string, args ...any) *diag.Diagnostic {
	warning := diag.New(pos, diag.Suspect, format, args...)
	warning.Warning = true
	return warning
}

// putBefore gives a fault the edit that puts some words in front of a node.
func putBefore(fault *diag.Diagnostic, node lang.Node, words string) {
	fault.WithEdit(node.Pos(), node.Source(), words+node.Source())
}

// putAfter gives a fault the edit that puts some words after a node.
func putAfter(fault *diag.Diagnostic, node lang.Node, words string) {
	fault.WithEdit(node.Pos(), node.Source(), node.Source()+words)
}

// warnOfDashAsRange warns of levels written as a book writes them, like 1-3.
func (b *binder) warnOfDashAsRange(levels lang.Expr) {
	difference, isBinary := levels.(*lang.Binary)
	if !isBinary || difference.Op != "-" {
		return
	}
	low, isLowPlain := difference.Left.(*lang.Literal)
	high, isHighPlain := difference.Right.(*lang.Literal)
	if !isLowPlain || !isHighPlain {
		return
	}
	meant := low.Source() + ".." + high.Source()
	warning := suspect(levels.Pos(), "%s is a subtraction, and not a range of levels", levels.Source())
	b.warn(warning.WithFix("write %s", meant).WithEdit(levels.Pos(), levels.Source(), meant))
}

// warnOfSwappedSigns warns of "x =- 1", which sets x to -1. "x = -1" and "x =-1" are taken as meant.
func (s *scope) warnOfSwappedSigns(op string, assigned lang.Expr) {
	if op != "=" || assigned == nil {
		return
	}
	written := assigned.Source()
	pos := assigned.Pos()
	startsWithLoneSign := strings.HasPrefix(written, "- ") || strings.HasPrefix(written, "+ ")
	if !startsWithLoneSign || !strings.HasSuffix(pos.Source.Text[:pos.Offset], "=") {
		return
	}
	sign := written[:1]
	pos = pos.Source.At(pos.Offset - 1)
	warning := suspect(pos, "=%s sets the value, and does not change it by so much", sign)
	s.faults = append(s.faults, warning.WithFix("write %s=", sign).WithEdit(pos, "="+sign, sign+"="))
}

// warnOfUnusedValue warns of typed code like "3d6, 2d10", whose value is just that of its last part.
func (b *binder) warnOfUnusedValue(items []lang.Item) {
	for _, item := range items[:max(len(items)-1, 0)] {
		if _, isValue := item.(*lang.Eval); !isValue || mayHaveEffects(item) {
			continue
		}
		last := items[len(items)-1]
		warning := suspect(item.Pos(), "%s plays no part: the answer is only for %s",
			model.Excerpt(item.Source()), model.Excerpt(last.Source()))
		b.warn(warning.WithFix("a comma or a new line starts afresh; join the two with a sign, or compare their odds with vs"))
		return
	}
}

func mayHaveEffects(item lang.Item) (found bool) {
	lang.Inspect(item, func(node lang.Node) bool {
		switch node.(type) {
		case *lang.Call, *lang.Lua:
			found = true
		}
		return !found
	})
	return found
}
