package memo

import (
	"math/rand/v2"
	"testing"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A network is random cells over some slots. What each reads next depends on what it has read.
type network struct {
	state.Journal
	cache        Cache
	slots        []state.Slot
	cells        []*Cell
	computations int
}

func newNetwork(random *rand.Rand, slots, cells int) *network {
	n := &network{slots: make([]state.Slot, slots)}
	n.Version = 1
	n.cache = New(&n.Journal)
	for i := range n.slots {
		n.slots[i] = state.Slot{Value: value.Int(0), ID: uint64(i % 3)} // a third of them are derived
	}
	for below := range cells {
		first, reads, isUntracked := random.IntN(1000), random.IntN(5), random.IntN(20) == 0
		n.cells = append(n.cells, NewCell(nil, func() value.Value {
			n.computations++
			if isUntracked {
				n.cache.Untracked()
			}
			total := first
			for range reads {
				total = (31*total + n.read(total%(slots+below))) % 1009
			}
			return value.Int(int64(total % 5))
		}))
	}
	return n
}

func (n *network) read(source int) int {
	var v value.Value
	if source < len(n.slots) {
		v = n.cache.Read(&n.slots[source])
	} else {
		v = n.cache.Get(n.cells[source-len(n.slots)])
	}
	number, _ := v.AsInt()
	return int(number)
}

func TestACellAlwaysHasTheValueThatComputingGives(t *testing.T) {
	const slots, cells = 8, 40
	for seed := range uint64(30) {
		random := rand.New(rand.NewPCG(seed, 1))
		n := newNetwork(random, slots, cells)
		mark := n.Mark()
		for step := range 2000 {
			switch random.IntN(40) {
			case 0:
				n.Rollback(mark)
			case 1:
				n.cache.nodes += mostNodes // so that the next new path clears the forest
			default:
				n.Set(&n.slots[random.IntN(slots)], value.Int(random.Int64N(2+int64(seed))))
			}
			source := slots + random.IntN(cells)
			got := n.read(source)
			n.cache.IsOff = true
			want := n.read(source)
			n.cache.IsOff = false
			if got != want {
				t.Fatalf("seed %d, step %d: the cache gives %d, not %d", seed, step, got, want)
			}
		}
	}
}

func TestAStateThatComesBackIsNotComputedAgain(t *testing.T) {
	n := newNetwork(nil, 2, 0)
	cell := NewCell(nil, func() value.Value {
		n.computations++
		return n.cache.Read(&n.slots[1])
	})
	for i := range int64(100) {
		n.Set(&n.slots[0], value.Int(i))
		n.Set(&n.slots[1], value.Int(i%2))
		n.cache.Get(cell)
	}
	if n.computations > 3 {
		t.Errorf("two states took %d computations", n.computations)
	}
}
