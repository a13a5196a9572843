package prompt

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A Replay is a way to see one trial of a simulation again.
type Replay struct {
	Text string // what the user is told to type
	// Input does the same at the prompt of a new session that has Seed.
	Input string
	Seed  uint64
}

// offer returns a replay's text, and tells the host of it.
func (s *Session) offer(replay Replay) string {
	if s.Offered != nil {
		s.Offered(replay)
	}
	return replay.Text
}

// offerReplay returns what to type to run one trial again. A trial under other rules than the session's has only that text.
func (r *simulator) offerReplay(command, subject string, seed uint64) string {
	replay := r.replay(command, subject, seed)
	if !slices.Equal(r.rules.Flags(), r.session.Rules.Flags()) {
		return replay.Text
	}
	return r.session.offer(replay)
}

// replay returns how to run one trial again. command is "fight" or "roll".
func (r *simulator) replay(command, subject string, seed uint64) Replay {
	replay := Replay{Input: subject, Seed: seed}
	var searches []string
	if command == "fight" {
		searches = searchWords(r.search)
		replay.Input = strings.Join(slices.Concat([]string{":fight"}, searches, []string{subject}), " ")
	}
	if r.session.InREPL {
		replay.Text = fmt.Sprintf(":seed %d, and then %s", seed, replay.Input)
		return replay
	}
	ending := []string{"--seed", strconv.FormatUint(seed, 10), ShellWord(subject)}
	replay.Text = strings.Join(slices.Concat([]string{"cowl", command}, r.rules.Flags(), searches, ending), " ")
	return replay
}
