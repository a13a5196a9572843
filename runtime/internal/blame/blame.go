// Package blame finds the line of a user's own rules that brought about a fault in the rules below them.
// It works from what is there when the fault is raised, so that play keeps no records for it.
package blame

import (
	"cmp"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// failedRule is the note that points at the place where a fault that has been blamed on another was raised.
const failedRule = "the rule that failed"

// Fault rewords a fault in a game's rules to lead with the line of a higher layer that brought it about, if there is one.
//
// It goes outward through the calls under way. The first line to have made a fraction of what the failing code reads is
// to blame, or else the first that made one of those calls. Failing both, it is the nearest that changed what was read.
func Fault(t *eval.Thread, fault *diag.Diagnostic) {
	investigate(t, fault, (*search).throughCalls)
}

// FullValue is Fault for a track whose full value it cannot hold.
func FullValue(t *eval.Thread, track *derived.Kept, fault *diag.Diagnostic) {
	fault.Pos = track.Spec.Pos
	investigate(t, fault, func(s *search) {
		if track.Held != nil {
			s.traitValue(track.Held, track.Index)
		} else {
			s.stat(track.Unit, track.Stat)
		}
	})
}

func investigate(t *eval.Thread, fault *diag.Diagnostic, look func(*search)) {
	isGuess := t.Forbidden&model.Opaque != 0 // nobody is told of those faults, which include the search's own
	if isGuess || !mayBeAnothers(fault) {
		return
	}
	mode := t.Mode
	t.Trace = nil
	t.Forbidden |= model.Opaque
	s := &search{Thread: t, failed: fault.Pos, seen: map[any]bool{}}
	look(s)
	t.Mode = mode
	if s.best == nil {
		return
	}
	fault.WithNote(fault.Pos, failedRule)
	fault.Pos = s.best.pos
	fault.Message = s.best.deed + ", and then a rule of the game fails: " + fault.Message
	fault.Fix = cmp.Or(s.best.fix, fault.Fix)
}

// mayBeAnothers reports whether a fault is a mistake in rules, and has not been blamed on any line yet.
func mayBeAnothers(fault *diag.Diagnostic) bool {
	switch fault.Code {
	case diag.Type, diag.Range, diag.Table, diag.Dice, diag.Lua, diag.Arguments, diag.Unknown, diag.Ambiguous, diag.Misplaced:
		isBlamed := slices.ContainsFunc(fault.Related, func(note diag.Note) bool { return note.Message == failedRule })
		return fault.Pos.Known() && !isBlamed
	}
	return false
}

// A suspect is a line that may have brought a fault about.
type suspect struct {
	evidence
	pos       diag.Pos
	deed, fix string
}

// evidence says how much there is against a suspect.
type evidence uint8

const (
	changedIt evidence = iota
	mayHaveMadeFraction
	madeCall
	madeFraction
)

// A search looks for the line behind one fault.
type search struct {
	*eval.Thread
	failed diag.Pos
	best   *suspect
	least  evidence // that counts
	seen   map[any]bool
}

// isUsers reports whether some text is in a layer above the one that failed.
func (s *search) isUsers(pos diag.Pos) bool {
	own, failed := s.Rules.Program.VisibilityAt(pos), s.Rules.Program.VisibilityAt(s.failed)
	return pos.Known() && !own.BuiltIn && (failed.BuiltIn || own.Layer > failed.Layer)
}

func (s *search) consider(found suspect) {
	if found.evidence >= s.least && (s.best == nil || found.evidence > s.best.evidence) {
		s.best = &found
	}
}

func (s *search) throughCalls() {
	frames, places := s.Frames(), []diag.Pos{s.failed}
	for i, f := range slices.Backward(frames) {
		switch in := (context{f.Run, f.Self, f.This}); {
		case f.Hook != nil && s.isUsers(f.Hook.Pos):
			s.consider(suspect{evidence: madeCall, pos: f.Hook.Pos, deed: nameOf(f.Hook) + " does this"})
			return
		case f.Hook != nil:
			s.codeAt(f.Hook.Body.Body, places, in)
		case s.isUnderWay(f):
			s.action(places, in)
		}
		if s.isUsers(*f.At) {
			if owner := s.ownerOf(frames[:i+1]); owner != "" {
				s.consider(suspect{evidence: madeCall, pos: *f.At, deed: owner + " does this"})
			}
			return
		}
		places = append(places, *f.At)
	}
}

// isUnderWay reports whether a frame is an action's own, and that has been given its arguments.
func (s *search) isUnderWay(f *eval.Frame) bool {
	for run := s.Run; run != nil; run = run.Outer {
		if run.Frame == f {
			return true
		}
	}
	return false
}

// ownerOf returns the name of the user's innermost trait, hook or action among some frames.
// It is "" for code that was typed or is a test's, which a fault points back to anyway.
func (s *search) ownerOf(frames []*eval.Frame) string {
	for _, f := range slices.Backward(frames) {
		switch {
		case f.Hook != nil && s.isUsers(f.Hook.Pos):
			return nameOf(f.Hook)
		case f.This != nil && s.isUsers(f.This.Trait.Pos):
			return f.This.Name()
		case s.isUnderWay(f) && s.isUsers(f.Run.Pos):
			return f.Run.Name()
		}
	}
	return ""
}

// nameOf returns whose a rule is or, for a top-level handler, its header.
func nameOf(rule *model.Rule) string { return cmp.Or(rule.Owner, rule.Header) }
