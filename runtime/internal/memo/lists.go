package memo

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
)

// RecentLists are the last few lists that one piece of code has made. It mostly makes the same ones again. Giving those
// out takes no memory, and lets a decision tree recognise them.
type RecentLists struct {
	lists []recentList
	next  int // the one to give way
}

type recentList struct {
	list value.Value
	last value.Value // its last item, which rules most lists out with no need to fetch them
}

// Find returns the list that has these very items, if there is one. There must be some.
func (r *RecentLists) Find(items []value.Value) (value.Value, bool) {
	for _, recent := range r.lists {
		if recent.last != items[len(items)-1] {
			continue
		}
		if old, _ := recent.list.AsList(); slices.Equal(old, items) {
			return recent.list, true
		}
	}
	return value.Value{}, false
}

// Add remembers a list, unless it is large.
func (r *RecentLists) Add(list value.Value) {
	const mostLists, largest = 8, 64
	size, _ := list.Extent()
	items, _ := list.AsList()
	recent := recentList{list, items[len(items)-1]}
	switch {
	case size > largest:
	case len(r.lists) < mostLists:
		r.lists = append(r.lists, recent)
	default:
		r.lists[r.next] = recent
		r.next = (r.next + 1) % mostLists
	}
}
