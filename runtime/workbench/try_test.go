package workbench

import (
	"testing"

	"github.com/cowl-lang/cowl/runtime"
)

func TestAFaultIsFoundAndReplayedInEachGame(t *testing.T) {
	nouns := map[string]string{"pool25d6": "deed", "murpg": "modifier"}
	for _, game := range builtInGames {
		noun := nouns[game]
		if noun == "" {
			noun = "power"
		}
		// It fails on a roll, so a replay that went another way would not meet it, and in words that a simulation never makes.
		text := noun + ` Jinxed { on turn_start { if d6 == 6 { say(1 + first([self.name])) } } }`
		rules, err := loadBuiltIn(t, game).With(t.Context(), runtime.Text("mine", text))
		if err != nil {
			t.Fatal(err)
		}
		p, err := newTryPlan(t.Context(), rules, "Jinxed", nil)
		if err != nil {
			t.Fatalf("%s: %v", game, err)
		}
		faults := 0
		for seed := uint64(0); seed < uint64(len(p.bouts)); seed += 5 {
			counts := newRuleCounts(p)
			counts.begin(p.boutOf(seed), seed)
			counted, told := p.play(t.Context(), seed, counts), p.play(t.Context(), seed, nil)
			if counted.turns != told.turns || (counted.fault == nil) != (told.fault == nil) {
				t.Errorf("%s, seed %d: %d turns and %v, but replayed %d and %v", game, seed, counted.turns, counted.fault, told.turns, told.fault)
			}
			if counted.fault != nil {
				faults++
				if counted.fault.Pos.FileLine() != "mine:1" {
					t.Errorf("%s, seed %d: %v", game, seed, counted.fault)
				}
			}
		}
		if faults == 0 {
			t.Errorf("%s: the fault was not found", game)
		}
	}
}

func TestTheCountsAreThoseOfTheTraces(t *testing.T) {
	rules, err := runtime.Loader{}.Load(t.Context(), runtime.Text("contest", contest+`
action jab(actor, target) { force = d6 }
perk Jabber { on turn_start { jab(self, self) }, modify jab.force += 1 when is_odd_round() { type = "luck" }, modify jab.force -= 1 { type = "luck" } }
define is_odd_round() = game.round % 2 == 1`))
	if err != nil {
		t.Fatal(err)
	}
	p, err := newTryPlan(t.Context(), rules, "Jabber", nil)
	if err != nil {
		t.Fatal(err)
	}
	counts := newRuleCounts(p)
	traced := map[string]int{}
	for seed := range uint64(len(p.bouts)) {
		counts.begin(p.boutOf(seed), seed)
		p.play(t.Context(), seed, counts)
		for _, step := range p.play(t.Context(), seed, nil).steps {
			for h := range step.All {
				if h.Label == "Jabber" {
					traced[h.Kind]++
				}
			}
		}
	}
	uses := counts.uses()
	if traced["modifier"] == 0 || uses[0].Times != traced["hook"] || uses[1].Times+uses[2].Times != traced["modifier"] {
		t.Errorf("counted %+v, but the traces have %v", uses, traced)
	}
}
