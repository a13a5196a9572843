package session

import (
	"crypto/sha256"
	"strings"
)

// A version numbers a state that play has put a game in. An undo brings back an earlier version.
type version int

// unplayed is the version of a game in which nothing has been played, and so there is nothing to save.
const unplayed version = 0

// saved records what the host has stored. Play and declarations are tracked apart, since declarations can be stored alone.
type saved struct {
	newest       version // the highest that has been given out
	versions     map[version]bool
	declarations map[digest]bool
}

type digest [sha256.Size]byte

func digestOf(declared []string) digest {
	return sha256.Sum256([]byte(strings.Join(declared, "\x00")))
}

// newVersion records that the game is in a state that it has not been in before.
func (s *Session) newVersion() {
	s.saved.newest++
	s.version = s.saved.newest
}

// keepVersion says that the step leaves the version as it now is, though it has changed the game.
func (st *Step) keepVersion() { st.versionKnown = true }

// MarkSaved records that the host has stored the game as it stands.
func (s *Session) MarkSaved() {
	s.saved.versions[s.version] = true
	s.MarkDeclarationsSaved()
}

// MarkDeclarationsSaved records that the host has stored the game's declarations, but not its play.
func (s *Session) MarkDeclarationsSaved() {
	s.saved.declarations[digestOf(s.game.Declared())] = true
}

// Unsaved reports whether the game has play or declarations that the host has not stored. Bare rolls do not count.
func (s *Session) Unsaved() bool {
	hasUnsavedPlay := s.version != unplayed && !s.saved.versions[s.version]
	return hasUnsavedPlay || s.hasUnsavedDeclarations()
}

func (s *Session) hasUnsavedDeclarations() bool {
	declared := s.game.Declared()
	return len(declared) > 0 && !s.saved.declarations[digestOf(declared)]
}
