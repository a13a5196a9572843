package command

import (
	"context"
	"crypto/sha256"
	"slices"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/disk"
)

// A progressMark tells apart the states that play has put a sitting's games in.
type progressMark struct {
	state   int // 0 for a game in which nothing has been played
	highest int
	// settled is set by a step that has said for itself what it does to the state.
	settled bool
}

// played gives the game a state that it has not had before.
func (p *progressMark) played() {
	p.highest++
	p.state, p.settled = p.highest, true
}

// unchanged says that the step under way, though it can be undone, is nothing that a player would miss.
func (p *progressMark) unchanged() { p.settled = true }

// kept is what a sitting knows to be on disk.
type kept struct {
	states   map[int]bool
	declared [][sha256.Size]byte          // digests of the lists of declarations
	files    map[string][sha256.Size]byte // digests of the saves as they were read or written, by real path
}

func digestOf(texts []string) [sha256.Size]byte {
	var all []byte
	for _, text := range texts {
		all = append(append(all, text...), 0)
	}
	return sha256.Sum256(all)
}

// noteKept records that a file holds the game as it stands.
func (s *Session) noteKept(path string, data []byte) {
	if s.kept.files == nil {
		s.kept.states, s.kept.files = map[int]bool{}, map[string][sha256.Size]byte{}
	}
	s.kept.states[s.progress.state] = true
	s.kept.files[realFile(path)] = sha256.Sum256(data)
	s.noteDeclarationsKept()
}

func (s *Session) noteDeclarationsKept() {
	s.kept.declared = append(s.kept.declared, digestOf(s.game.Declared()))
}

func (s *Session) hasUnsavedDeclarations() bool {
	declared := s.game.Declared()
	return len(declared) > 0 && !slices.Contains(s.kept.declared, digestOf(declared))
}

// Unsaved reports whether the game has play or declarations that no file holds.
func (s *Session) Unsaved() bool {
	if s.game == nil {
		return false
	}
	return s.progress.state != 0 && !s.kept.states[s.progress.state] || s.hasUnsavedDeclarations()
}

// SaveAs writes the game in progress to a path, whatever is there.
func (s *Session) SaveAs(ctx context.Context, path string) error {
	data, err := s.saveFor(ctx, path)
	if err != nil {
		return err
	}
	return s.writeSave(path, data)
}

func (s *Session) writeSave(path string, data []byte) error {
	if err := disk.WriteFile(path, data); err != nil {
		return fileError(path, "written", err)
	}
	s.noteKept(path, data)
	return nil
}
