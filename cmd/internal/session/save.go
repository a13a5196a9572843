package session

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
)

// An Origin is what a host writes in a save so as to find its rules again. It is a stored format.
// A relative path starts from the save's folder, so that the two can move together.
type Origin struct {
	// Started is nil in a save that an embedder, or the first release, wrote.
	Started *SavedRules `json:"started_with,omitempty"`
	// TypedFrom is the folder that the paths in typed declarations start from, if they have any.
	TypedFrom string `json:"typed_from,omitempty"`
}

// SavedRules are the layers and settings that a game was started with.
type SavedRules struct {
	Layers   []SavedLayer      `json:"layers"`
	Settings map[string]string `json:"settings,omitempty"`
}

// A SavedLayer is a built-in ruleset or a path.
type SavedLayer struct {
	BuiltIn string `json:"built_in,omitempty"`
	Path    string `json:"path,omitempty"`
}

// A Sitting is all that a session adds to the runtime's save. It is a stored format.
type Sitting struct {
	Origin
	Played   []string         `json:"played,omitempty"`
	Real     Real             `json:"real,omitzero"`
	Standing []StandingAnswer `json:"standing_answers,omitempty"`
	Waiting  *waitingStep     `json:"waiting,omitempty"`
}

// A waitingStep is what is left of a step that was saved at a question. The game was saved as it stood before the first
// of the tasks, so running that with the same answers comes to the same question.
type waitingStep struct {
	Tasks         []task   `json:"tasks"`
	Answers       []string `json:"answers,omitempty"`
	FinishesFight bool     `json:"finishes_fight,omitempty"`
}

func (s *Session) sitting(origin Origin) Sitting {
	sitting := Sitting{Origin: origin, Played: s.hand.sides, Real: s.real, Standing: s.hand.standing}
	if s.Pending() != nil {
		sitting.Waiting = &waitingStep{Tasks: s.step.tasks, FinishesFight: s.step.finishesFight}
		for _, reply := range s.step.dialogue.replies {
			sitting.Waiting.Answers = append(sitting.Waiting.Answers, reply.text)
		}
	}
	return sitting
}

// A Summary is what can be read of a save before its rules are loaded.
type Summary struct {
	Sitting
	Game struct {
		Digest   string   `json:"rules"` // of the rules that are not built in
		BuiltIn  []string `json:"built_in"`
		Declared []string `json:"declared"`
	} `json:"game"`
}

// Summarize reads what it can of a save. Whether the game is whole is for [Step.Open] to say.
func Summarize(data []byte) (summary Summary) {
	text, err := diag.Decode("", data)
	if err == nil {
		_ = json.Unmarshal([]byte(text.Text), &summary) // what cannot be read stays empty
	}
	return summary
}

// HasRulesOf reports whether two saves were made under the same rules.
func (s Summary) HasRulesOf(other Summary) bool {
	return s.Game.Digest == other.Game.Digest && slices.Equal(s.Game.BuiltIn, other.Game.BuiltIn)
}

// IsSave reports whether data looks like a saved game, even a damaged one.
func IsSave(data []byte) bool { return bytes.Contains(data, []byte(`"format": "cowl saved game"`)) }

// Save returns the game, and who is played in it, as JSON. A pending question is asked again when that is opened.
// Once the host has stored that, it calls [Session.MarkSaved].
func (s *Session) Save(ctx context.Context, origin Origin) ([]byte, error) {
	game, err := s.game.Save(ctx)
	if err != nil {
		return nil, err
	}
	sitting, err := json.Marshal(s.sitting(origin))
	if err != nil {
		return nil, err
	}
	data, err := mergeObjects(game, sitting)
	if err != nil {
		return nil, err
	}
	if most := (limit.Limits{}).OrDefaults().FileBytes; len(data) >= most {
		return nil, limit.Exceeded(most, "bytes in a saved game")
	}
	return append(data, '\n'), nil
}

// mergeObjects returns one JSON object with the fields of two.
func mergeObjects(a, b []byte) ([]byte, error) {
	var fields map[string]json.RawMessage
	err := errors.Join(json.Unmarshal(a, &fields), json.Unmarshal(b, &fields))
	if err != nil {
		return nil, err
	}
	return json.MarshalIndent(fields, "", " ")
}

// Open makes the step go on from a save, under the rules in use. force and the changes are those of [runtime.Ruleset.Open].
func (st *Step) Open(ctx context.Context, data []byte, force bool) (runtime.Changes, error) {
	s := st.session
	game, changes, err := s.base.Open(ctx, data, runtime.OpenOptions{Options: s.gameOptions(s.seed), Force: force})
	if err != nil {
		return changes, err
	}
	sitting := Summarize(data).Sitting
	s.state = state{base: s.base, game: game, seed: s.seed, hand: hand{sides: sitting.Played, standing: sitting.Standing}}
	if sitting.Real != (Real{}) || sitting.Waiting != nil {
		s.real = sitting.Real
	}
	s.newVersion()
	s.MarkSaved()
	st.keepVersion()
	st.queue(task{Kind: showOpened})
	if sitting.Waiting != nil && len(sitting.Waiting.Tasks) > 0 {
		st.takeUp(sitting.Waiting, changes.Edited)
	}
	return changes, nil
}

// takeUp makes the step go on with one that was saved at a question. Edited rules may ask other things, or offer other moves.
func (st *Step) takeUp(waiting *waitingStep, rulesEdited bool) {
	st.finishesFight = waiting.FinishesFight
	st.queue(task{Kind: resumeSaved})
	first := waiting.Tasks[0].Kind
	if rulesEdited {
		st.notify("The game was saved at a question. Since the rules have changed, it goes on from just before what asked that.")
		if first != makeMove && first != runCode {
			st.queue(waiting.Tasks...)
		}
		return
	}
	st.queue(waiting.Tasks...)
	for _, text := range waiting.Answers {
		st.dialogue.replies = append(st.dialogue.replies, reply{text: text})
	}
}

// showOpenedFight is the task that follows the opening of a save.
func (st *Step) showOpenedFight(ctx context.Context) error {
	s := st.session
	status, err := s.fightUnderWay(ctx)
	if status == nil {
		return err
	}
	isPlayable := s.hand.check(status) == nil
	if !isPlayable {
		s.hand = hand{} // the rules would otherwise play the whole fight
		st.notify("Someone whom you were playing has left this fight; :play takes it up.")
	}
	st.emit(Overview{status})
	return nil
}
