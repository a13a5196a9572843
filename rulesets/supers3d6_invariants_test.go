package rulesets_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A supersTable is one game of 3D6 Supers, with the probes of testdata/supers3d6_invariants.cowl.
type supersTable struct {
	t    *testing.T
	game *runtime.Game
}

func newSupersTable(t *testing.T, rules *runtime.Ruleset, seed uint64) supersTable {
	return supersTable{t, rules.NewGame(runtime.Options{Seed: seed, Undo: true})}
}

func loadWithInvariants(t *testing.T) *runtime.Ruleset {
	return load(t, "supers3d6", runtime.Text("extras.cowl", supersExtras), runtime.Path("testdata/supers3d6_invariants.cowl"))
}

func (s supersTable) eval(format string, args ...any) value.Value {
	s.t.Helper()
	code := fmt.Sprintf(format, args...)
	result, err := s.game.Eval(s.t.Context(), code)
	if check(s.t, code, err); err != nil {
		s.t.FailNow()
	}
	return result.Value
}

func (s supersTable) holds(format string, args ...any) bool {
	s.t.Helper()
	return s.eval(format, args...) == value.Bool(true)
}

// briefly does something, and takes it back.
func (s supersTable) briefly(do func()) {
	depth := s.game.UndoDepth()
	do()
	if !s.game.UndoTo(depth) {
		s.t.Fatal("the game cannot go back")
	}
}

// What happens to a holder or is bought with Karma, which even the knocked out may spend.
var supersPassiveActions = []string{"call_sidekick", "force_change", "shield", "touch_field"}

func TestEverySupersPowerActsThroughTheFamily(t *testing.T) {
	t.Parallel()
	rules := load(t, "supers3d6")
	table := newSupersTable(t, rules, 1)
	for _, action := range declared(t, rules, "action") {
		isMove := slices.ContainsFunc(action.Items, func(item string) bool { return strings.HasPrefix(item, "move =") })
		isWilled := isMove || action.Owner != "" && !slices.Contains(supersPassiveActions, action.Name)
		if isWilled && !table.holds("is(action.%s, any_action)", action.Name) {
			t.Errorf("%s does not extend any_action, so the helpless can do it", action.Name)
		}
	}
}

// A value for each parameter that has no default.
var supersArguments = map[string]string{
	"actor": "Owner", "target": "Other", "one": "Owner", "other": "Other", "device": "Weapon", "gain": "Leaping",
	"material": "11", "mode": "Armor", "passengers": "[]", "ride": "Gunboat", "tn": "11", "to": "1", "units": "1",
	"use": "Weapon", "which": "Armor",
}

func callOf(t *testing.T, action runtime.Declaration) string {
	_, params, _ := strings.Cut(strings.TrimSuffix(action.Signature, ")"), "(")
	var args []string
	for param := range strings.SplitSeq(params, ", ") {
		if arg, isKnown := supersArguments[param]; isKnown {
			args = append(args, arg)
		} else if !strings.HasSuffix(param, "?") {
			t.Fatalf("supersArguments has nothing for the %s of %s", param, action.Name)
		}
	}
	return fmt.Sprintf("%s(%s)", action.Name, strings.Join(args, ", "))
}

// The actor holds everything at once, so that the helplessness is all that can refuse many of the calls.
func TestHelplessSupersTakeNoAction(t *testing.T) {
	t.Parallel()
	base := loadWithInvariants(t)
	rules, err := base.With(t.Context(), runtime.Text("cast.cowl", supersEverything(t, base)))
	if check(t, "loading the cast", err); err != nil {
		t.FailNow()
	}
	table := newSupersTable(t, rules, 1)
	var calls []string
	for _, action := range declared(t, rules, "action") {
		if table.holds("is(action.%s, any_action)", action.Name) && action.Name != "fight_back" {
			call := callOf(t, action)
			if table.holds("can(%s)", call) {
				calls = append(calls, call)
			}
		}
	}
	if len(calls) < 60 {
		t.Errorf("only %d actions are open to the able: %v", len(calls), calls)
	}
	causes := []string{"Owner.Body = 0", "Owner.Psyche = 0"}
	for _, condition := range strings.Fields("KnockedOut Drugged Asleep Transformed PresumedDead Reviving Dispersed") {
		causes = append(causes, "apply(Owner, "+condition+")")
	}
	for _, cause := range causes {
		table.briefly(func() {
			table.eval("%s", cause)
			for _, call := range calls {
				if table.holds("can(%s)", call) {
					t.Errorf("after %s, %s is allowed", cause, call)
				}
			}
		})
	}
}

// supersEverything declares Owner, who has every power and every facet that brings an action.
func supersEverything(t *testing.T, rules *runtime.Ruleset) string {
	var entries []string
	for _, power := range declared(t, rules, "power") {
		inside := slices.Clone(supersNeededOptions[power.Name])
		for _, facet := range declared(t, rules, "facet") {
			bringsAction := slices.ContainsFunc(facet.Items, func(item string) bool { return strings.HasPrefix(item, "action ") })
			if facet.Owner == power.Name && bringsAction {
				inside = append(inside, fmt.Sprintf("facet %q", facet.Name))
			}
		}
		entries = append(entries, fmt.Sprintf("power %q { %s }", power.Name, strings.Join(inside, ", ")))
	}
	return fmt.Sprintf(`
character Owner { Karma = 9, Strength = 5, background Medicine 1, %s }
character Other { Shooting = 1, power Weapon 1 { facet Easily Taken Device } }
vehicle Gunboat { power Blaster 1 }
`, strings.Join(entries, "\n"))
}

var supersNeededOptions = map[string][]string{
	"Alter-Ego": {"form = Everyday"}, "Powerhouse": {"using = Mind"}, "Stat Boost": {"raises = Mind"},
	"Power Pool": {"level = 5"}, "Multi-Power": {"power Armor 1", "power Sprinter"},
}

// Each situation is set up between two random builds, One and Two, and then One tries each of its moves in it.
var supersSituations = []struct{ setUp, moves, probe string }{
	{"apply(Two, Underground)", "moves(One, Two)", "probe_shelter"},
	{"apply(Two, Dispersed)", "moves(One, Two)", "probe_shelter"},
	{`remove(traits(One, AffectGhostly)); remove(traits(Two, DensityControl))
	  apply(Two, DensityControl, density = "ghostly")`, "moves(One, Two)", "probe_shelter"},
	{"remove(traits(Two, power)); apply(Two, DamageField); apply(Two, Watched)", "moves(One, Two)", "probe_touch"},
	{"apply(Two, Obscure); apply(Two, Invisibility)", "moves(One, Two)", "probe_bonus"},
	{"apply(One, Entangled, escape_tn = 99)", "moves(One)", "probe_bound"},
	{"apply(One, Stuck, escape_tn = 99)", "moves(One)", "probe_bound"},
	{"apply(One, MindControlled, source = Two); apply(One, Tested); award_karma(One, 5)", "moves(One)", "probe_puppet"},
}

func TestRandomSupersKeepTheInvariants(t *testing.T) {
	t.Parallel()
	base := loadWithInvariants(t)
	for batch := range *supersBatches {
		random := rand.New(rand.NewPCG(batch, 2))
		sheets := newSupersBuilder(t, base, random).legalBuilds(t)
		rules, err := base.With(t.Context(), runtime.Text("builds.cowl", joinSheets(sheets)))
		if check(t, "loading the builds", err); err != nil {
			t.FailNow()
		}
		table := newSupersTable(t, rules, random.Uint64())
		for i, one := range sheets {
			two := sheets[(i+1)%len(sheets)]
			table.briefly(func() {
				table.eval("One = %s; Two = %s; meet(One, Two)", one.name, two.name)
				for _, fault := range slices.Concat(table.probeSituations(), table.playAndWatch(random)) {
					t.Errorf("%s, with\n%s%s", fault, one.text, two.text)
				}
			})
		}
	}
}

func (s supersTable) probeSituations() (faults []string) {
	for _, situation := range supersSituations {
		s.briefly(func() {
			count, _ := s.eval("%s; count(%s)", situation.setUp, situation.moves).AsInt()
			for number := range count {
				s.briefly(func() {
					if made := s.eval("made = %s(One, Two, %d); if made.wrong then made.option else none", situation.probe, number+1); !made.IsNone() {
						faults = append(faults, fmt.Sprintf("%s fails for %s after %s", situation.probe, made, situation.setUp))
					}
				})
			}
		})
	}
	return faults
}

// playAndWatch starts with a hold, makes random moves for either unit, and looks the fight over after each.
func (s supersTable) playAndWatch(random *rand.Rand) (faults []string) {
	s.eval("if can(grapple(One, Two)) { grapple(One, Two, attack_dice = 18) }")
	for range 6 {
		who := oneOf(random, []string{"One", "Two", "Bounceback"})
		found := s.eval("options = moves(%s); if options != [] { take(pick(options)) }; join(faults())", who)
		if found.String() != "" {
			faults = append(faults, found.String())
		}
	}
	return faults
}
