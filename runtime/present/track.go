package present

import (
	"slices"

	"github.com/cowl-lang/cowl/runtime"
)

const (
	mostBoxes  = 40
	boxesInRun = 5
)

type track struct {
	Name, Cost string
	Left, Full int64
	PerBox     int64
	Runs       [][]bool // the boxes, in runs that are easy to count; true is crossed off
}

// trackOf gives a long track boxes worth 5, 10, 50 and so on. One is crossed off only when all of it is gone.
func trackOf(stat runtime.Stat) track {
	t := track{Name: title(stat.Name), Cost: price(stat.Cost), PerBox: 1}
	t.Left, _ = stat.Value.AsInt()
	t.Full, _ = stat.Full.AsInt()
	size := max(t.Left, t.Full)
	factor := int64(5)
	for t.boxesFor(size) > mostBoxes {
		t.PerBox *= factor
		factor = 10 / factor // 5 and 2 in turn
	}
	boxes := make([]bool, t.boxesFor(size))
	for i := range boxes {
		boxes[i] = int64(i) >= t.boxesFor(t.Left)
	}
	t.Runs = slices.Collect(slices.Chunk(boxes, boxesInRun))
	return t
}

func (t track) boxesFor(points int64) int64 {
	if points <= 0 {
		return 0
	}
	return (points-1)/t.PerBox + 1
}
