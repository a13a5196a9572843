package runtime

import (
	"fmt"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// settingSource starts the name of the source that is made for each of a Loader's Settings.
const settingSource = "setting "

// showSettingsAsGiven moves the places that are in a setting's patch, which nobody wrote, to the name=value that was given.
func (l Loader) showSettingsAsGiven(faults diag.List) {
	for _, fault := range faults {
		l.moveToGiven(&fault.Pos)
		for i := range fault.Related {
			l.moveToGiven(&fault.Related[i].Pos)
		}
	}
}

// moveToGiven writes only to a place that it changes, since the others may be in warnings that rulesets share.
func (l Loader) moveToGiven(pos *diag.Pos) {
	if !pos.Known() {
		return
	}
	name, isSetting := strings.CutPrefix(pos.Source.Name, settingSource)
	expression, isGiven := l.Settings[name]
	if !isSetting || !isGiven || !strings.HasPrefix(pos.Source.Text, settingHeader(name)) {
		return
	}
	given := &diag.Source{Name: pos.Source.Name, Text: name + "=" + expression}
	offset := 0
	if inExpression := pos.Offset - len(settingHeader(name)); inExpression >= 0 {
		offset = min(len(name+"=")+inExpression, len(given.Text))
	}
	*pos = given.At(offset)
}

func settingHeader(name string) string { return fmt.Sprintf("patch setting %s = ", model.Word(name)) }

// settingPatch is text and not a tree, because a saved game knows its rules by a digest of their text.
func settingPatch(stack *link.Stack, name, expression string) string {
	if !strings.HasPrefix(expression, `"`) && isTextSetting(stack, name) {
		expression = value.Text(expression).Quoted()
	}
	return settingHeader(name) + expression
}

func isTextSetting(stack *link.Stack, name string) bool {
	for _, layer := range stack.Layers {
		for _, item := range layer.Items {
			if v, ok := item.(*lang.Value); ok && v.Keyword == "setting" && value.Fold(v.Name.Text) == value.Fold(name) {
				literal, ok := v.Value.(*lang.Literal)
				return ok && literal.Value.Kind() == value.KindText
			}
		}
	}
	return false
}
