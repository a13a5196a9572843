package runtime

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/chance"
)

// The bounds of an undo history. The latest steps are kept whatever they take.
const (
	historyBytes = 48 << 20
	fewestSteps  = 4
)

type checkpoint struct {
	position
	mark   int
	lastID uint64
	chance chance.State
	bytes  int // about how much memory is kept only to come back to it
}

// A history is the moments before the latest steps, oldest first.
type history struct {
	steps     []checkpoint
	bytes     int
	forgotten int // how many steps came before those
}

func (g *Game) checkpoint() checkpoint {
	return checkpoint{position: g.position, mark: g.loop.Mark(), lastID: g.loop.LastID(), chance: g.loop.Chance.State}
}

func (g *Game) goBack(to checkpoint) {
	g.position = to.position
	g.loop.Rollback(to.mark)
	g.loop.Chance.State = to.chance
}

// Undo takes back the last call that changed the game, dice and declarations too, and reports whether it could.
// It needs [Options.Undo]. A game keeps about 48 MB of history, and at least four calls; it forgets older ones.
func (g *Game) Undo() bool {
	if len(g.history.steps) == 0 {
		g.history.forgotten = 0
		return false
	}
	return g.UndoTo(g.UndoDepth() - 1)
}

// UndoDepth returns how many calls have changed the game and not been taken back. It marks a moment for [Game.UndoTo],
// and so counts forgotten calls too, until an [Game.Undo] fails. Without [Options.Undo] it is 0.
func (g *Game) UndoDepth() int { return g.history.forgotten + len(g.history.steps) }

// UndoTo takes back every call since [Game.UndoDepth] returned depth. If some are forgotten, it takes back none,
// and returns false.
func (g *Game) UndoTo(depth int) bool {
	h := &g.history
	if depth < h.forgotten {
		return false
	}
	for g.UndoDepth() > depth {
		last := len(h.steps) - 1
		g.goBack(h.steps[last])
		h.bytes -= h.steps[last].bytes
		h.steps = slices.Delete(h.steps, last, last+1)
	}
	return true
}

// atomically makes change one step: all of it happens or none, and one Undo takes it back.
func (g *Game) atomically(change func() error) (err error) {
	before := g.checkpoint()
	defer func() {
		switch {
		case err != nil:
			g.goBack(before)
		case !g.options.Undo:
			g.loop.Forget(0)
		case g.changedSince(before):
			g.remember(before)
		}
	}()
	defer contain(&err)
	if err := change(); err != nil {
		return err
	}
	g.loop.Retire(g.values)
	return nil
}

func (g *Game) changedSince(before checkpoint) bool {
	return g.loop != before.loop || g.plan != before.plan || g.loop.Mark() != before.mark || !g.loop.Chance.SameAs(before.chance) ||
		!slices.EqualFunc(g.values, before.values, value.Identical)
}

func (g *Game) remember(before checkpoint) {
	h := &g.history
	before.bytes = g.keptFor(before)
	h.steps = append(h.steps, before)
	h.bytes += before.bytes
	forget := 0
	for ; h.bytes > historyBytes && len(h.steps)-forget > fewestSteps; forget++ {
		h.bytes -= h.steps[forget].bytes
	}
	if forget > 0 {
		h.forgetOldest(forget)
	}
}

func (h *history) forgetOldest(count int) {
	clear(h.steps[:count])
	h.steps = h.steps[count:]
	h.forgotten += count
	oldest := h.steps[0]
	oldest.loop.ForgetBefore(oldest.mark)
}

// keptFor estimates the memory that the game has just stopped using, and that going back to before would need.
func (g *Game) keptFor(before checkpoint) int {
	const bytesPerStep, bytesPerWrite, bytesPerSlot = 512, 64, 512
	bytes := bytesPerStep
	for i, old := range before.values {
		bytes += bytesPerWrite
		if i >= len(g.values) || old != g.values[i] {
			bytes += bytesOf(old)
		}
	}
	if g.loop != before.loop {
		return bytes + before.rules.bytesBeyond(g.rules) + bytesPerSlot*before.loop.SlotsInUse()
	}
	for old := range g.loop.OldValues(before.mark) {
		bytes += bytesPerWrite + bytesOf(old)
	}
	// What the step has made, with its profiles, stays as long as the journal points to it.
	return bytes + bytesPerSlot*int(g.loop.LastID()-before.lastID)
}

func bytesOf(v value.Value) int {
	const bytesPerItem = 32
	items, _ := v.Extent()
	return bytesPerItem*items + v.Bytes()
}

// bytesBeyond estimates the memory of these rules that others do not share.
func (r *Ruleset) bytesBeyond(other *Ruleset) int {
	const bytesPerName, bytesPerRoutine = 512, 2304
	bytes := bytesPerName * len(r.bound.Program.Decls)
	// Rules that differ only in their sheets and scenes share all else.
	if len(r.bound.Stats) > 0 && len(other.bound.Stats) > 0 && r.bound.Stats[0] == other.bound.Stats[0] {
		return bytes
	}
	return bytes + bytesPerRoutine*r.bound.Routines
}
