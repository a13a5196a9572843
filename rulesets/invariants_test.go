package rulesets_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

var randomFights = flag.Uint64("random-fights", 25, "how many random fights to hold each game's invariants against")

// A disablement is a way of being unable to act.
type disablement struct {
	cause   string   // code that disables A
	refusal string   // words of the refusal that it must give
	allowed []string // the actions that it leaves open
}

// A disablingGame says how to try all of a game's actions.
type disablingGame struct {
	name string
	// setup is code that makes the units A and B.
	setup string
	// arguments has code for parameters that have no default. Any other is given 1.
	arguments map[string]string
	// equipment has code that gives A a trait, where applying it is not enough.
	equipment map[string]string
	// involuntary are the described actions that happen to an actor, or are bookkeeping.
	involuntary  []string
	disablements []disablement
}

var disablingGames = []disablingGame{
	{
		name:  "roughmagic",
		setup: "A = MotherCinder(); B = TobiasClay(); begin([A], [B])",
		arguments: map[string]string{
			"using": "Occult", "attribute": "Reason", "willing": "[B]", "roller": "B", "substance": `"fire"`,
		},
		equipment: map[string]string{
			"Darkening": "apply(A, Darkening, centre = [0, 0], radius = 1)",
			"Entranced": "apply(A, Entranced, host = apply(B, Possessed), cause = apply(A, Possession))",
		},
		involuntary: []string{"give_back", "knit", "teleport_into_solid"},
		disablements: []disablement{
			{cause: "wound(A, Health, 99)", refusal: "unconscious"},
			{cause: "wound(A, Endurance, A.Endurance)", refusal: "unconscious"},
			{cause: "apply(A, Possessed)", refusal: "must break out", allowed: []string{"obey", "break_out"}},
			{cause: "apply(A, Controlled)", refusal: "must break out", allowed: []string{"obey", "break_out"}},
			{
				cause: "apply(A, Astral)", refusal: "trance",
				allowed: []string{"release", "return_to_body", "drive_host", "leave_host"},
			},
		},
	},
	{
		name:      "supersred",
		setup:     "A = Lamplighter(); B = Nightjar(); begin([A], [B])",
		arguments: map[string]string{"using": "Athletics", "which": "MistForm", "gain": "Armor"},
		disablements: []disablement{
			{cause: "hurt(A, 99)", refusal: "out of the scene"},
			{cause: "apply(A, Disabled)", refusal: "out of the scene"},
			{cause: "apply(A, Incapacitated)", refusal: "no state to act", allowed: []string{"defend"}},
		},
	},
	{
		name:      "murpg",
		setup:     "A = OldQuarry(); B = Freight(); begin([A], [B])",
		arguments: map[string]string{"using": "Strength"},
		equipment: map[string]string{"talent": ""},
		involuntary: []string{
			"audit", "keep_holding", "next_panel", "recharge", "run_suit", "start_page", "trigger", "wound",
		},
		disablements: []disablement{
			{cause: "wound(B, A, 99)", refusal: "is out"},
			{cause: "wound(B, A, 1, knockout = true)", refusal: "is out"},
		},
	},
	{
		name:        "pool25d6",
		setup:       "A = AtlasJones; B = BaronRust; begin([A], [B])",
		arguments:   map[string]string{"being": "Strongest", "doing": "Smash", "difficulty": "3"},
		involuntary: []string{"oppose"},
		disablements: []disablement{
			{cause: "occur(A, 2)", refusal: "cannot act", allowed: []string{"avoid", "veto"}},
			{cause: "occur(A, 6)", refusal: "cannot"},
		},
	},
}

// call returns code in which A takes an action, after being given the trait that it belongs to.
func (game disablingGame) call(action runtime.Declaration, facets []runtime.Declaration) (equip, call string) {
	_, parameters, _ := strings.Cut(strings.TrimSuffix(action.Signature, ")"), "(")
	var arguments []string
	for parameter := range strings.SplitSeq(parameters, ", ") {
		switch code, listed := game.arguments[parameter]; {
		case strings.HasSuffix(parameter, "?"):
		case parameter == "actor":
			arguments = append(arguments, "A")
		case parameter == "target":
			arguments = append(arguments, "B")
		case listed:
			arguments = append(arguments, code)
		default:
			arguments = append(arguments, "1")
		}
	}
	call = fmt.Sprintf("%s(%s)", action.Name, strings.Join(arguments, ", "))
	if code, listed := game.equipment[action.Owner]; listed || action.Owner == "" {
		return code, call
	}
	holder := "A"
	if i := slices.IndexFunc(facets, func(facet runtime.Declaration) bool { return facet.Name == action.Owner }); i >= 0 {
		holder = "first(traits(A, power))"
		if facets[i].Owner != "" {
			holder = fmt.Sprintf("apply(A, %q)", facets[i].Owner)
		}
		return fmt.Sprintf("activate(apply(%s, %q).parent)", holder, action.Owner), call
	}
	return fmt.Sprintf("activate(apply(%s, %q))", holder, action.Owner), call
}

// An action that is added to a game is tried too, so one that forgets who may act fails here.
func TestNoActionIsOpenToTheDisabled(t *testing.T) {
	for _, game := range disablingGames {
		t.Run(game.name, func(t *testing.T) {
			t.Parallel()
			rules := load(t, game.name)
			facets := slices.DeleteFunc(rules.Declarations(), func(d runtime.Declaration) bool { return d.Noun != "facet" })
			for _, action := range declared(t, rules, "action") {
				isVoluntary := action.About != "" && action.Name != "sheet_rows" && !slices.Contains(game.involuntary, action.Name)
				if !isVoluntary || !strings.Contains(action.Signature, "(actor") {
					continue
				}
				equip, call := game.call(action, facets)
				for _, disabled := range game.disablements {
					code := strings.Join([]string{game.setup, disabled.cause, equip, call}, "\n")
					_, err := rules.NewGame(runtime.Options{Seed: 1}).Eval(t.Context(), code)
					isRefused := err != nil && strings.Contains(err.Error(), disabled.refusal)
					if isRefused == slices.Contains(disabled.allowed, action.Name) {
						t.Errorf("after %s, %s gives %v", disabled.cause, call, err)
					}
				}
			}
		})
	}
}

// Each game's file in testdata sets up a fight between units with random pairs of powers, and says what must hold.
func TestRandomFightsKeepTheInvariants(t *testing.T) {
	for _, game := range disablingGames {
		t.Run(game.name, func(t *testing.T) {
			t.Parallel()
			rules := load(t, game.name, runtime.Path("testdata/"+game.name+".cowl"))
			for seed := range *randomFights {
				check(t, fmt.Sprint("seed ", seed), fightAgainstInvariants(t, rules, seed))
			}
		})
	}
}

// fightAgainstInvariants plays some turns, half of them with a move and answers picked at random.
func fightAgainstInvariants(t *testing.T, rules *runtime.Ruleset, seed uint64) error {
	const turns = 24
	random := rand.New(rand.NewPCG(seed, 2))
	answer := func(question runtime.Question) (value.Value, error) {
		if len(question.Choices) == 0 || random.IntN(2) == 0 {
			return question.Default, nil
		}
		return oneOf(random, question.Choices), nil
	}
	g := rules.NewGame(runtime.Options{Seed: seed, Trace: true, Ask: answer})
	if _, err := g.Eval(t.Context(), "set_up()"); err != nil {
		return err
	}
	for range turns {
		status, err := g.Status(t.Context())
		if err != nil || status.Over {
			return err
		}
		if status.Next != "" && random.IntN(2) == 0 {
			if err := takeAnyMove(t, g, random); err != nil {
				return err
			}
		}
		if _, err := g.Advance(t.Context()); err != nil {
			return err
		}
		if _, err := g.Eval(t.Context(), "hold_invariants()"); err != nil {
			return err
		}
	}
	return nil
}
