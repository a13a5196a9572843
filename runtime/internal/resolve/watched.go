package resolve

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// SortWatched has named units clamped in the order of their names. The order in which they were first needed is not
// state, so a copy of the game would have another.
func (m *Machine) SortWatched() {
	slices.SortStableFunc(m.watched, func(a, b *state.Unit) int { return strings.Compare(a.Origin.Name(), b.Origin.Name()) })
}
