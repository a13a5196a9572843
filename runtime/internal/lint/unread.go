package lint

import (
	"iter"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// An AddedStep is one that a patch or an extends brought in as new.
type AddedStep struct {
	Name   *lang.Name
	Action *model.Action
}

// An unreadCheck collects the warnings about what nothing reads.
type unreadCheck struct {
	*model.Rules
	mentions Mentions
	earlier  int // how many diagnostics the load has had already
	warnings diag.List
}

// Unread warns of values that nothing reads, which are most often misspellings of ones that something does.
// It first adds the names in the rules' tests to mentions.
// earlier is how many diagnostics the load has had, since only the first link.MostSuggestions get a suggestion.
func Unread(rules *model.Rules, mentions Mentions, addedSteps []AddedStep, earlier int) diag.List {
	mentions.addTests(rules.Program)
	c := &unreadCheck{Rules: rules, mentions: mentions, earlier: earlier}
	for _, trait := range slices.Concat(c.TraitNouns, c.Traits) {
		c.checkValues(trait)
	}
	c.warnings = append(c.warnings, MisplacedTerms(rules, mentions, c.Scenes)...)
	for _, setting := range c.Settings {
		if setting != c.RoundLimit && !setting.Decl.Typed && !mentions.reads(setting.Name(), mentions.Values) {
			c.add(NothingReads(setting.Heading.Pos, setting.Name()), setting.Name(), slices.Values(model.NamesOf(c.Settings)))
		}
	}
	for _, added := range addedSteps {
		name := added.Name.Text
		steps := func(yield func(string) bool) { slices.Values(added.Action.Shape.Names())(yield) }
		fromFight := added.Action == c.Initiative && (name == "order" || name == "tiebreak") || name == model.KeepsTurnStep
		if !c.maySuggest() || fromFight || mentions.reads(name, mentions.Steps) {
			continue
		}
		// An heir may add a step only to have it in its record, so there the name must also be close to another step's.
		if added.Action.Decl.Parent == nil || diag.Nearest(name, steps) != "" {
			c.add(NothingReads(added.Name.Pos(), name), name, steps)
		}
	}
	return c.warnings
}

func (c *unreadCheck) checkValues(trait *model.Trait) {
	for _, spec := range trait.Specs[model.CommonSpecs:] {
		if spec.Kind != model.Formula || spec.Name == model.UnlistedValue || c.mentions.readsValue(c.Rules, spec.Name) {
			continue
		}
		// A value that a noun declares is a column of its catalogue, and may be there only for people to read.
		fromNoun := trait.Of == nil || trait.Of.Shape.Index(value.FieldOf(spec.Name)) >= 0
		if !fromNoun || trait.Of == nil && diag.Nearest(spec.Name, slices.Values(trait.Shape[:model.CommonSpecs].Names())) != "" {
			warning := NothingReads(spec.Pos, spec.Name)
			c.add(warning, spec.Name, slices.Values(trait.Shape.Names()))
			if spec.Name == "type" {
				warning.WithFix("to keep a modifier from stacking, put { type = … } on its line, with no comma before it")
			} else if c.Member(spec.Name).Stat != nil {
				warning.WithFix("to change the holder's %s, write modify self.%s = …", spec.Name, spec.Name)
			} else if c.mentions.Steps[value.Fold(spec.Name)] {
				warning.WithFix("to change an action's %s, write modify and the action's name: modify ….%[1]s += 1", spec.Name)
			}
		}
	}
}

// MisplacedTerms warns of each attribute of a side that is written as a value of the whole scene.
func MisplacedTerms(rules *model.Rules, mentions Mentions, scenes []*model.Scene) (warnings diag.List) {
	for _, scene := range scenes {
		for _, spec := range scene.Specs {
			if slices.Contains(model.SideAttributes, spec.Name) && !mentions.readsValue(rules, spec.Name) {
				warning := NothingReads(spec.Pos, spec.Name)
				warnings = append(warnings, warning.WithFix("put it after a side: side name = […] { %s = … }", spec.Name))
			}
		}
	}
	return warnings
}

// NothingReads returns the warning about one name that nothing reads.
func NothingReads(pos diag.Pos, name string) *diag.Diagnostic {
	warning := diag.New(pos, diag.Unread, "nothing reads %s, so it has no effect", name)
	warning.Warning = true
	return warning
}

// add records the warning about a name, and suggests the nearest of those that may have been meant.
func (c *unreadCheck) add(warning *diag.Diagnostic, name string, meant iter.Seq[string]) {
	c.warnings = append(c.warnings, warning)
	if c.maySuggest() {
		warning.Suggest(name, meant)
	}
}

func (c *unreadCheck) maySuggest() bool { return c.earlier+len(c.warnings) < link.MostSuggestions }
