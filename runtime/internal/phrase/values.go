// Package phrase puts rules into plain English, for readers who have never programmed.
//
// It says only what it can say briefly and truly. A function here gives "" for code that is past that.
package phrase

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A Speaker words the code of one declaration.
type Speaker struct {
	Trait  *model.Trait  // that the code is in, if any
	Action *model.Action // whose steps it sees, if any
	// Self is what to call the unit that self means.
	Self string
	// NamesSteps has steps spelled as they are in code, for a reader who has a list of them.
	NamesSteps bool

	role model.Role // that Self has in Action
}

// longest is how many letters a phrase may have and still be read at a glance.
const longest = 100

// Words returns a name with spaces for its underscores.
func Words(name string) string { return strings.ReplaceAll(name, "_", " ") }

// Join lists some items, with a word such as "and" before the last.
func Join(items []string, last string) string {
	if len(items) < 2 {
		return strings.Join(items, "")
	}
	return strings.Join(items[:len(items)-1], ", ") + " " + last + " " + items[len(items)-1]
}

// Some is Join for the first few items, and says how many more there are.
func Some(items []string, most int) string {
	if len(items) <= most+1 {
		return Join(items, "and")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(items[:most], ", "), len(items)-most)
}

// Constant words a value.
func Constant(v value.Value) string {
	items, isList := v.AsList()
	switch {
	case v.IsNone() || isList && len(items) == 0:
		return "none"
	case !isList:
		return v.Quoted()
	}
	return Join(constants(items), "and")
}

// Choices words a list of the values that something may have.
func Choices(items []value.Value) string {
	isRange := len(items) > 2
	for i := 1; i < len(items) && isRange; i++ {
		before, isWhole := items[i-1].AsInt()
		isRange = isWhole && items[i] == value.Int(before+1)
	}
	if isRange {
		return items[0].String() + " to " + items[len(items)-1].String()
	}
	return Join(constants(items), "or")
}

func constants(items []value.Value) []string {
	words := make([]string, len(items))
	for i, item := range items {
		words[i] = Constant(item)
	}
	return words
}

// Value words an expression.
func (s Speaker) Value(n *model.Node) string {
	return ifReadable(s.value(n))
}

// ifReadable returns words that are short and have no brackets inside brackets, or else "".
func ifReadable(words string) string {
	depth := 0
	for _, r := range words {
		switch r {
		case '(':
			depth++
		case ')':
			depth--
		}
		if depth > 1 {
			return ""
		}
	}
	if len(words) > longest {
		return ""
	}
	return words
}

// fill is fmt.Sprintf, unless one of the parts could not be worded.
func fill(format string, parts ...string) string {
	args := make([]any, len(parts))
	for i, part := range parts {
		if part == "" {
			return ""
		}
		args[i] = part
	}
	return fmt.Sprintf(format, args...)
}

// all words each node, and gives nil if it cannot.
func all(nodes []*model.Node, word func(*model.Node) string) []string {
	var parts []string
	for _, n := range nodes {
		part := word(n)
		if part == "" {
			return nil
		}
		parts = append(parts, part)
	}
	return parts
}

func (s Speaker) value(n *model.Node) string {
	switch n.Op {
	case model.Const:
		return Constant(n.Value)
	case model.StepValue:
		return s.step(n.Slot)
	case model.Self:
		return s.Self
	case model.This:
		return s.traitName()
	case model.Subtotal:
		return "the price so far"
	case model.Setting:
		return "the setting " + n.Global().Name()
	case model.GameState:
		return "the game's " + Words(n.Global().Name())
	case model.NamedUnit:
		return n.Sheet().Name()
	case model.Field:
		return s.field(n)
	case model.Index:
		return s.index(n)
	case model.List:
		return Join(all(n.Kids, s.value), "and")
	case model.Range:
		return fill("%s to %s", s.value(n.Kids[0]), s.value(n.Kids[1]))
	case model.Arithmetic:
		return s.arithmetic(n)
	case model.Conditional:
		return fill("%s if %s, otherwise %s", s.operand(n.Kids[1]), s.condition(n.Kids[0], true), s.value(n.Kids[2]))
	case model.Dice:
		return n.Source()
	case model.Call:
		return s.call(n)
	case model.Not, model.And, model.Or, model.Comparison, model.Contains:
		return fill("whether %s", s.condition(n, true))
	}
	return ""
}

func (s Speaker) traitName() string {
	if s.Trait == nil {
		return "it"
	}
	return s.Trait.Name()
}

func (s Speaker) step(slot int) string {
	switch {
	case s.Action == nil:
		return ""
	case slot == model.ActorSlot && s.role == model.AsActor, slot == model.TargetSlot && s.role == model.AsTarget:
		return s.Self
	case slot == model.ViaSlot:
		return "what it is done with"
	}
	if name := s.Action.Steps[slot].Name; s.NamesSteps && slot > model.TargetSlot {
		return name
	}
	return noun(s.Action.Steps[slot].Name)
}

// noun words a name with "the" before it. One that is plainly not a noun, such as using or harms, is quoted instead.
func noun(name string) string {
	words := strings.Split(name, "_")
	last := words[len(words)-1]
	isPlural := strings.HasSuffix(last, "s") && !strings.HasSuffix(last, "ss") && !strings.HasSuffix(last, "us")
	isParticiple := (strings.HasSuffix(last, "ing") || strings.HasSuffix(last, "ed")) && !slices.Contains([]string{"swing", "rating", "speed"}, last)
	if isPlural || isParticiple || slices.Contains([]string{"to", "by", "with", "of", "against", "taken"}, last) {
		return "“" + Words(name) + "”"
	}
	return "the " + Words(name)
}

// isParent reports whether a node is the word parent.
func isParent(n *model.Node) bool {
	return n.Op == model.Field && n.Kids[0].Op == model.This && n.Member().Property == model.PropParent
}

func (s Speaker) parentName() string {
	if s.Trait != nil && s.Trait.Owner != nil {
		return s.Trait.Owner.Name()
	}
	return "what it is on"
}

func memberName(member *model.Member) string {
	if member.Stat != nil {
		return Words(member.Stat.Name())
	}
	return Words(member.Spelling)
}

func (s Speaker) field(n *model.Node) string {
	if isParent(n) {
		return s.parentName()
	}
	if formula := s.ownFormula(n); formula != nil && formula.Value.Kind() == value.KindNumber {
		return s.value(formula)
	}
	return s.owned(n.Kids[0], memberName(n.Member()))
}

// ownFormula returns the formula of the trait's value that a field reads, or nil.
func (s Speaker) ownFormula(field *model.Node) *model.Node {
	if s.Trait == nil || field.Kids[0].Op != model.This {
		return nil
	}
	index := field.Member().IndexIn(s.Trait.Shape)
	if index < model.CommonSpecs || s.Trait.Specs[index].Kind != model.Formula || s.Trait.Of == nil {
		return nil
	}
	return s.Trait.Specs[index].Default.Body
}

// owned words something that an owner has.
func (s Speaker) owned(owner *model.Node, name string) string {
	switch {
	case owner.Op == model.Field && owner.Member().IsView():
		return s.owned(owner.Kids[0], owner.Member().Folded+" "+name)
	case owner.Op == model.This && s.isOption(name):
		return "its “" + name + "” option"
	case owner.Op == model.This:
		return "its " + name
	case isParent(owner):
		return "the " + name + " of " + s.parentName()
	case owner.Op == model.Call || owner.Op == model.Index:
		return fill("%s from %s", noun(name), s.origin(owner))
	}
	if owner.Value == model.Game.Value {
		return "the game's " + name
	}
	return fill("%s's %s", s.value(owner), name)
}

func (s Speaker) isOption(name string) bool {
	return s.Trait != nil && slices.ContainsFunc(s.Trait.Specs[model.CommonSpecs:], func(spec *model.Spec) bool {
		return spec.Kind == model.Option && Words(spec.Name) == name
	})
}

// origin words the action or table that a record comes from.
func (s Speaker) origin(n *model.Node) string {
	if action := n.Action(); action != nil {
		return "the action " + action.Name()
	}
	if table := n.Table(); table != nil {
		return "the " + table.Name() + " table"
	}
	return s.value(n)
}

func (s Speaker) index(n *model.Node) string {
	owner, key := n.Kids[0], n.Kids[1]
	if table := n.Table(); table != nil {
		return fill("what the %s table gives for %s", table.Name(), s.value(key))
	}
	if items, isList := owner.Value.AsList(); isList && len(items) > 0 {
		return fill("%s, by %s", Join(constants(items), "or"), s.value(key))
	}
	if owner.Op == model.List {
		return fill("%s, by %s", Join(all(owner.Kids, s.value), "or"), s.value(key))
	}
	isUnit := owner.Op == model.Self || owner.Op == model.StepValue && (owner.Slot == model.ActorSlot || owner.Slot == model.TargetSlot)
	if !isUnit {
		return ""
	}
	if key.Op == model.Const {
		return s.owned(owner, key.Value.Filled())
	}
	return fill("%s's chosen stat", s.value(owner))
}

var signs = map[model.Operator]string{model.Plus: "+", model.Minus: "-", model.Times: "×", model.DividedBy: "/"}

func (s Speaker) arithmetic(n *model.Node) string {
	left, right := n.Kids[0], n.Kids[1]
	isSum := n.Operator == model.Plus || n.Operator == model.Minus
	switch {
	case n.Operator == model.Minus && left.Op == model.Const && left.Value == value.Int(0):
		return fill("minus %s", s.operand(right))
	case n.Operator == model.DividedBy && right.Op == model.Const && right.Value == value.Int(2) && left.Op != model.Const:
		return fill("half of %s", s.operand(left))
	case isSum:
		return fill("%s %s %s", s.term(left, true), signs[n.Operator], s.term(right, false))
	}
	return fill("%s %s %s", s.operand(left), signs[n.Operator], s.operand(right))
}

// term is operand for a part of a sum, where a product needs no brackets, nor does an earlier sum.
func (s Speaker) term(n *model.Node, isFirst bool) string {
	if n.Op == model.Arithmetic && (isFirst || n.Operator == model.Times) {
		return s.value(n)
	}
	return s.operand(n)
}

// operand is value, in brackets if its parts could be mistaken for those of what it is in.
func (s Speaker) operand(n *model.Node) string {
	words := s.value(n)
	isCompound := n.Op == model.Arithmetic || n.Op == model.Conditional || strings.Contains(words, ",")
	if isCompound || n.Calls(model.FnMin, model.FnMax) {
		return fill("(%s)", words)
	}
	return words
}

// callWords has a format for some built-ins, by name and the number of arguments.
var callWords = map[string]string{
	"floor/1":  "%s, rounded down",
	"ceil/1":   "%s, rounded up",
	"round/1":  "%s, rounded",
	"min/2":    "the lower of %s and %s",
	"max/2":    "the higher of %s and %s",
	"clamp/3":  "%s, kept between %s and %s",
	"count/1":  "the number of %s",
	"level/2":  "%s's level of %s",
	"held/2":   "%s's %s",
	"foes/1":   "%s's foes",
	"allies/1": "%s's allies",
	"pool/2":   "%s dice of %s sides",
	"roll/1":   "a roll on %s",
	"draw/1":   "a card from %s",
	"pick/1":   "one of %s, at random",
}

func (s Speaker) call(n *model.Node) string {
	args := all(n.Kids, s.value)
	if args == nil || n.HasNamedArguments() {
		return ""
	}
	if builtIn := n.BuiltIn(); builtIn != nil {
		if format, isKnown := callWords[fmt.Sprintf("%s/%d", builtIn.Name(), len(args))]; isKnown {
			if len(args) > 1 {
				args = all(n.Kids, s.operand)
			}
			return fill(format, args...)
		}
		return ""
	}
	// A function of one thing is most often named for what it finds: karma(self), armor_of(target).
	if define := n.Define(); define != nil && len(args) == 1 {
		name := Words(strings.TrimSuffix(define.Name(), "_of"))
		if arg := n.Kids[0]; arg.Op == model.Self || arg.Op == model.StepValue && arg.Slot <= model.TargetSlot {
			return s.owned(arg, name)
		}
		// Of anything but a unit, only the name can say that "of" fits: white(3) is not "white of 3".
		if strings.HasSuffix(define.Name(), "_of") || name == "half" {
			return fill("%s of %s", name, s.operand(n.Kids[0]))
		}
	}
	return ""
}
