package fight

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// CallOff ends the fight as a draw. A turn that is being played is ended first, which may still decide it.
func (l *Loop) CallOff() {
	if u := state.AsUnit(l.Fight.Turn.Value); u != nil {
		l.EndTurn(u)
	}
	if l.Fighting() {
		l.end(value.Value{})
	}
}
