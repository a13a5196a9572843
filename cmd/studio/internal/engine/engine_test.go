package engine

import (
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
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
