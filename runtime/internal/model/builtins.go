package model

import (
	"strings"

	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/stdlib"
)

// A BuiltIn is a function that every ruleset has, or one that the host adds.
type BuiltIn struct {
	ID BuiltInID
	// Signature is how it is called. "name?" may be left out, "name…" repeats, and "name = …" stands for any named arguments.
	Signature             string
	Topic, About, Example string

	Params   []Param
	Repeats  bool // it takes any number of arguments
	PassesOn bool // it takes named arguments that are not its own
	Gives    Sort
	Effects  Effects
	Flags    BuiltInFlags
	// Call is nil if it needs a game.
	Call func(meter *limit.Meter, args []value.Value) (value.Value, error)

	name  string
	takes []ArgKind // one for each parameter
}

// BuiltInFlags say how a built-in differs from an ordinary function.
type BuiltInFlags uint8

// The flags.
const (
	Imagines    BuiltInFlags = 1 << iota // it runs its argument without letting it happen
	ReadsCode                            // it needs its argument as written, and not just the value
	Controls                             // it acts on the action under way
	KeepsTraits                          // it changes the game, but never what a unit holds
	Overrides                            // it is the host's, and hides a name that a built-in ruleset has gained
	Yields                               // it came after the first release, so a call of the rules' hides it even if that is spelled in another case
)

// An ArgKind is what a built-in's parameter takes.
type ArgKind uint8

// The kinds of argument. From UnitArg on they are declared things, which a text may name.
const (
	AnyArg ArgKind = iota
	NumberArg
	ListArg    // or a text
	OrderedArg // a number, a text or a list
	ConditionArg
	TrackArg // of a unit or a trait
	UnitArg
	TraitArg
	DeckArg
	TableArg
	SceneArg
	EventArg
	NounArg
	ThingArg // anything but an action
	ArgKindCount
)

// Name returns the word that calls it.
func (b *BuiltIn) Name() string { return b.name }

// Has reports whether it has any of the flags.
func (b *BuiltIn) Has(flags BuiltInFlags) bool { return b.Flags&flags != 0 }

// IsHosted reports whether it is the embedding program's.
func (b *BuiltIn) IsHosted() bool { return b.ID == FnHosted }

// TakesValues reports whether it needs only the values of its arguments, and no action around it.
func (b *BuiltIn) TakesValues() bool { return !b.Has(Imagines | ReadsCode | Controls) }

// BuiltIns lists the built-ins in the order of their IDs.
var BuiltIns = func() []*BuiltIn {
	all := make([]*BuiltIn, 0, BuiltInCount)
	for id := FnHosted + 1; id < BuiltInCount; id++ {
		builtIn := &builtInTable[id]
		builtIn.ID = id
		builtIn.readSignature()
		for i, kind := range builtIn.takes {
			builtIn.Params[i].Takes = kind
		}
		all = append(all, builtIn)
	}
	return all
}()

var builtInNamed = func() map[string]*BuiltIn {
	named := make(map[string]*BuiltIn, len(BuiltIns))
	for _, builtIn := range BuiltIns {
		named[builtIn.name] = builtIn
	}
	return named
}()

// BuiltInNamed returns the built-in that is spelled just so, or nil.
func BuiltInNamed(name string) *BuiltIn { return builtInNamed[name] }

func (b *BuiltIn) readSignature() {
	name, params, _ := strings.Cut(strings.TrimSuffix(b.Signature, ")"), "(")
	b.name = name
	for param := range strings.SplitSeq(params, ",") {
		param = strings.TrimSpace(param)
		switch {
		case strings.HasSuffix(param, "= …"):
			b.PassesOn = true
		case param != "":
			b.Repeats = strings.HasSuffix(param, "…")
			b.Params = append(b.Params, Param{
				Name: strings.TrimRight(param, "?…"), Slot: len(b.Params), Optional: strings.Contains(param, "?"),
			})
		}
	}
}

var plainFunctions = stdlib.Functions()

// plain describes a function of package stdlib.
func plain(name string, takes ...ArgKind) BuiltIn {
	for _, f := range plainFunctions {
		if spelled, _, _ := strings.Cut(f.Signature, "("); spelled == name {
			return BuiltIn{Signature: f.Signature, Topic: plainTopic, About: f.About, Example: f.Example, Call: f.Call, takes: takes}
		}
	}
	panic("package stdlib has no function called " + name)
}

// NewHosted describes one of the host's functions.
func NewHosted(f stdlib.Function) *BuiltIn {
	// Only the host knows what fields its result has.
	hosted := &BuiltIn{ID: FnHosted, Signature: f.Signature, Topic: hostTopic, About: f.About, Gives: OpenSort, Call: f.Call}
	hosted.readSignature()
	for i, param := range hosted.Params {
		hosted.Params[i].Takes = kindByName[param.Name]
	}
	return hosted
}

// kindByName is what a parameter of the host's takes, since a host gives only its name.
var kindByName = map[string]ArgKind{
	"number": NumberArg, "low": NumberArg, "high": NumberArg, "count": NumberArg,
	"sides": NumberArg, "amount": NumberArg, "rounds": NumberArg,
	"list":      ListArg,
	"values":    OrderedArg,
	"condition": ConditionArg,
	"track":     TrackArg,
	"unit":      UnitArg, "actor": UnitArg, "target": UnitArg, "who": UnitArg,
	"holder": UnitArg, "sheet": UnitArg,
	"trait": TraitArg,
	"deck":  DeckArg,
	"table": TableArg,
	"scene": SceneArg,
	"event": EventArg, "ends": EventArg,
	"noun":  NounArg,
	"thing": ThingArg,
}
