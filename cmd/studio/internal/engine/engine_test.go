package engine

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/study"
)

// ask sends a request as the page does, and reads the parts of the reply that Result has.
func ask[Result any](t *testing.T, e *Engine, method string, request any) Result {
	t.Helper()
	data, err := json.Marshal(request)
	if err != nil {
		t.Fatal(err)
	}
	var reply struct {
		Result Result
		Error  string
	}
	if err := json.Unmarshal(e.Call(t.Context(), method, data, func(string, int, int) {}), &reply); err != nil || reply.Error != "" {
		t.Fatalf("%s: %v %s", method, err, reply.Error)
	}
	return reply.Result
}

func TestEveryGameCanBeBuiltForAndPlayed(t *testing.T) {
	for _, game := range prompt.BuiltIn() {
		t.Run(game, func(t *testing.T) {
			e := New()
			starters := ask[[]newFile](t, e, "starters", startersRequest{Game: game, Name: "Zed"})
			starter := starters[slices.IndexFunc(starters, func(f newFile) bool { return f.Kind == "character" })]
			for _, offered := range starters {
				if strings.Contains(offered.Text, " cowl ") {
					t.Errorf("the starter %s tells of the command line:\n%s", offered.Kind, offered.Text)
				}
			}
			p := project{Files: map[string]string{starter.File: starter.Text}, Layer: starter.File}
			file := place{project: p, File: starter.File}
			if messages := ask[[]message](t, e, "check", file); len(messages) > 0 {
				t.Errorf("the starter has the messages %v", messages)
			}
			sheets := ask[[]struct{ Entries []struct{ Level string } }](t, e, "sheets", file)
			if len(sheets) == 0 || len(sheets[0].Entries) == 0 {
				t.Fatalf("the starter has the sheets %v", sheets)
			}
			for i, entry := range sheets[0].Entries {
				if entry.Level == "" {
					t.Errorf("entry %d was not paired with one of the built sheet", i)
				}
			}

			type seen struct {
				Turn, Save string
				Question   *struct{ Text string }
				Controls   []move
			}
			started := ask[seen](t, e, "play", playRequest{project: p, Seed: "1", Inputs: []string{":play Showdown as all"}})
			if started.Question == nil && len(started.Controls) == 0 {
				t.Error("the fight offers neither a question nor a menu")
			}
			resumed := ask[seen](t, New(), "play", playRequest{project: project{Files: p.Files, Layer: game}, Save: started.Save})
			started.Save, resumed.Save = "", ""
			if !reflect.DeepEqual(started, resumed) {
				t.Errorf("the game stood at %+v, and its save at %+v", started, resumed)
			}
		})
	}
}

func TestAMissingFileIsAMessage(t *testing.T) {
	p := project{Files: map[string]string{"a.cowl": `table t from "gone.csv"`}, Layer: "a.cowl"}
	messages := ask[[]message](t, New(), "check", place{project: p, File: "a.cowl"})
	if len(messages) != 1 || !strings.Contains(messages[0].Text, "gone.csv") {
		t.Errorf("got %v", messages)
	}
}

func TestTheFirstUseLeadsToAGame(t *testing.T) {
	files := map[string]string{
		"house.cowl": "use murpg", "cast/ada.cowl": `use "../house.cowl"`,
		"a.cowl": `use "./b.cowl"`, "b.cowl": `use "./a.cowl"`,
	}
	for file, want := range map[string]string{"house.cowl": "murpg", "cast/ada.cowl": "murpg", "a.cowl": ""} {
		if got := gameUnder(files, file); got != want {
			t.Errorf("%s is over %q, want %q", file, got, want)
		}
	}
}

func TestAMoveWithNoGameStartsNone(t *testing.T) {
	reply := New().Call(t.Context(), "play", []byte(`{"layer": "murpg", "inputs": ["1"]}`), nil)
	if !strings.Contains(string(reply), errNoGame.Error()) {
		t.Errorf("got %s", reply)
	}
}

func TestASecretHasNoWhyWhileAnotherIsChoosing(t *testing.T) {
	const rules = `unit fighter { track Body = 5 }
fighter Ace { }
fighter Brick { }
on round_start {
  for each in game.units {
    bid = ask("Bid?", 1, from = [1, 2], who = each, secret = true)
    say("{each} has bid.")
  }
}
action turn(actor) { say("{actor} waits.") }`
	type seen struct {
		Why      []happening
		Question *struct{ Who string }
	}
	e := New()
	p := project{Files: map[string]string{"a.cowl": rules}, Layer: "a.cowl"}
	waiting := ask[seen](t, e, "play", playRequest{project: p, Seed: "1", Inputs: []string{":play Ace vs Brick", "2"}})
	if waiting.Question == nil || len(waiting.Why) > 0 {
		t.Errorf("with one bid made, got %+v", waiting)
	}
	if after := ask[seen](t, e, "play", playRequest{project: p, Inputs: []string{"1"}}); len(after.Why) == 0 {
		t.Errorf("with both made, got %+v", after)
	}
}

func TestOnlyAReplayThatWasOfferedBecomesOne(t *testing.T) {
	out := new(screen)
	out.offer(prompt.Replay{Text: ":seed 7, and then :fight Duel", Input: ":fight Duel", Seed: 7})
	out.printer().Line("A win: :seed 7, and then :fight Duel")
	out.printer().Line("Ace says :seed 8, and then :fight Duel")
	var replays []replay
	for _, written := range out.take()[0].Spans {
		if written.Replay != nil {
			replays = append(replays, *written.Replay)
		}
	}
	if !slices.Equal(replays, []replay{{":fight Duel", "7"}}) {
		t.Errorf("got %v", replays)
	}
}

func TestTailsAgreeWithAskingForEach(t *testing.T) {
	e := New()
	p := project{Layer: "pool25d6"}
	chartOf := func(input string) outcome { return ask[outcome](t, e, "run", runRequest{p, input, "1"}) }
	codes := []string{"2 * 1d4", "1d6 + 3"}
	tails := chartOf(":odds " + strings.Join(codes, " vs ")).Tails
	for i, comparison := range []string{">=", "<="} {
		for j, code := range codes {
			asked := chartOf(":odds --for n=2..9 " + code + " " + comparison + " n").Chart.Series[0].Points
			isSame := func(a, b study.Point) bool { return a.X == b.X && math.Abs(a.Y.Value-b.Y.Value) < 1e-12 }
			if drawn := tails[i].Chart.Series[j].Points; !slices.EqualFunc(drawn, asked, isSame) {
				t.Errorf("%s %s n is drawn as %v, want %v", code, comparison, drawn, asked)
			}
		}
	}
}

func TestOnlyPlainDiceDoWithoutTheRules(t *testing.T) {
	for input, want := range map[string]bool{
		":odds 3d6 + 2 >= 13": true, ":odds (2d6!) vs -1d4": true,
		":odds max(3d6, 4)": false, ":odds (n)d6": false, ":odds 3d6 vs bonus": false, `:odds "{Ace.Body}"`: false,
		":odds 3d6 +": false, ":sim 3d6": false,
	} {
		if got := prompt.AsksOddsOfPlainDice(input); got != want {
			t.Errorf("%s: got %v", input, got)
		}
	}
}

func TestAnHeirsEntriesAreToldFromThoseThatItInherits(t *testing.T) {
	const text = `use supers3d6
character Base { power Weapon 1 { label = "Knife" } }
character Heir extends Base { power Weapon 3 { label = "Axe" } }`
	type entry struct {
		Label, Level string
		IsElsewhere  bool
	}
	file := place{project: project{Files: map[string]string{"a.cowl": text}, Layer: "a.cowl"}, File: "a.cowl"}
	sheets := ask[[]struct{ Entries []entry }](t, New(), "sheets", file)
	if want := []entry{{"Knife", "1", true}, {"Axe", "3", false}}; !slices.Equal(sheets[1].Entries, want) {
		t.Errorf("got %v, want %v", sheets[1].Entries, want)
	}
}

const tinyGame = `unit fighter { track Body = 5 }
fighter Ace { }
fighter Brick { }
action turn(actor) { say("{actor} waits.") }
`

func TestAHouseRuleMayUseTheRulesThatItIsComparedWith(t *testing.T) {
	files := map[string]string{"game.cowl": tinyGame, "house.cowl": "use \"./game.cowl\"\npatch fighter Ace { Body = 6 }"}
	request := runRequest{project{Files: files, Layer: "game.cowl"}, ":diff house.cowl", "1"}
	found := ask[struct {
		Failed bool
		Output json.RawMessage
	}](t, New(), "run", request)
	if found.Failed || !strings.Contains(string(found.Output), "+ Body = 6") {
		t.Errorf("got %s", found.Output)
	}
}

func TestASaveOpensUnderARenamedFileAndNoOther(t *testing.T) {
	under := func(name, text string) project { return project{Files: map[string]string{name: text}, Layer: name} }
	type seen struct {
		Save   string
		Layers []string
	}
	start := playRequest{project: under("old.cowl", tinyGame), Seed: "1", Inputs: []string{":play Ace vs Brick"}}
	save := ask[seen](t, New(), "play", start).Save
	renamed := ask[seen](t, New(), "play", playRequest{project: under("new.cowl", tinyGame), Save: save})
	if !slices.Equal(renamed.Layers, []string{"new.cowl"}) {
		t.Errorf("it goes on under %v", renamed.Layers)
	}
	other, _ := json.Marshal(playRequest{project: under("new.cowl", tinyGame+"fighter Cy { }"), Save: save})
	if reply := New().Call(t.Context(), "play", other, nil); !strings.Contains(string(reply), "played with old.cowl") {
		t.Errorf("under other rules, got %s", reply)
	}
}

func TestUndoTakesBackOneAnswer(t *testing.T) {
	type seen struct{ Save string }
	e := New()
	play := func(seed string, inputs ...string) string {
		return ask[seen](t, e, "play", playRequest{project: project{Layer: "murpg"}, Seed: seed, Inputs: inputs}).Save
	}
	saves := []string{play("1", ":play Showdown as all"), play("", "yes"), play("", "all attack")}
	play("", "all attack")
	for _, want := range slices.Backward(saves) {
		if got := play("", ":undo"); got != want {
			t.Fatalf("the undo led to %s, want %s", got, want)
		}
	}
}
