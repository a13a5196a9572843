package session

import "slices"

// The bounds of a session's history. Each game bounds its own as well.
const (
	mostMoments = 1000
	// mostReplaced bounds the games, and the loads of rules, that are kept only so that an undo can bring them back.
	mostReplaced = 4
	// mostKeptExplained bounds the size of all that :why can show after an :undo.
	mostKeptExplained = 20_000
)

// A moment is a session as it stood before one of the user's steps.
type moment struct {
	state
	step        string    // the name of that step
	depth       int       // of the game's own history
	restoreHost func()    // nil if the host keeps no state
	lastAnswer  *answered // of that step, if answers are undone one at a time
}

// A history is the moments that :undo can go back to, oldest first.
type history struct {
	moments   []moment
	truncated bool // it has lost its oldest moments
}

func (s *Session) now(step string) moment {
	m := moment{state: s.state, step: step, depth: s.game.UndoDepth()}
	if s.options.Checkpoint != nil {
		m.restoreHost = s.options.Checkpoint()
	}
	return m
}

func (s *Session) changedSince(m moment) bool {
	return s.game != m.game || s.game.UndoDepth() > m.depth
}

// returnTo goes back to a moment. It returns false, and changes nothing, if the game's own history does not reach that far.
func (s *Session) returnTo(m moment) bool {
	reached := m.game.UndoTo(m.depth)
	if !reached {
		return false
	}
	s.state = m.state
	if m.restoreHost != nil {
		m.restoreHost()
	}
	return true
}

// CanUndo reports whether :undo has anything to take back.
func (s *Session) CanUndo() bool {
	isNarrowed := s.hand.offered != nil && s.hand.offered.isNarrowed()
	return len(s.history.moments) > 0 || isNarrowed
}

// ForgetHistory makes the present the earliest moment that :undo can reach, as after opening a save at the start.
func (s *Session) ForgetHistory() { s.history = history{} }

// add appends a moment, and drops what the bounds have no room for. present is the state that followed the moment.
func (h *history) add(latest moment, present state) {
	h.moments = append(h.moments, latest)
	newest := len(h.moments) - 1
	replaced, explained := 0, 0
	later := present
	for i := newest; i >= 0; i-- {
		m := &h.moments[i]
		replaced += replacementCost(m.state, later)
		if replaced > mostReplaced || newest-i >= mostMoments {
			h.moments = slices.Delete(h.moments, 0, i+1)
			h.truncated = true
			return
		}
		explained += m.last.size
		if explained > mostKeptExplained && i < newest {
			m.last = explanation{}
		}
		later = m.state
	}
}

// replacementCost returns how much of mostReplaced it takes to keep a state that a later one has followed.
func replacementCost(earlier, later state) int {
	switch {
	case earlier.game != later.game && len(earlier.game.Declared()) > 0:
		return mostReplaced - 1 // that game's own history may hold several rulesets
	case earlier.game != later.game || earlier.base != later.base:
		return 1
	}
	return 0
}
