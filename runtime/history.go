package runtime

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
)

type checkpoint struct {
	position
	mark   int
	chance resolve.ChanceState
}

func (g *Game) checkpoint() checkpoint {
	return checkpoint{g.position, g.loop.Mark(), g.loop.Chance.ChanceState}
}

func (g *Game) goBack(to checkpoint) {
	g.position = to.position
	g.loop.Rollback(to.mark)
	g.loop.Chance.ChanceState = to.chance
}

// Undo takes back the last call that changed the game, dice and declarations too, and reports whether there was one.
// It needs [Options.Undo].
func (g *Game) Undo() bool {
	last := len(g.history) - 1
	if last >= 0 {
		g.goBack(g.history[last])
		g.history = g.history[:last]
	}
	return last >= 0
}

// UndoDepth returns how many calls [Game.Undo] could take back. A call that changed nothing is not among them.
func (g *Game) UndoDepth() int { return len(g.history) }

// atomically makes change one step: all of it happens or none, and one Undo takes it back.
func (g *Game) atomically(change func() error) (err error) {
	before := g.checkpoint()
	defer func() {
		switch {
		case err != nil:
			g.goBack(before)
		case !g.options.Undo:
			g.loop.Forget(0)
		case g.loop != before.loop || g.loop.Mark() != before.mark || !g.loop.Chance.SameAs(before.chance) ||
			!slices.EqualFunc(g.values, before.values, value.Identical):
			g.history = append(g.history, before)
		}
	}()
	defer contain(&err)
	return change()
}
