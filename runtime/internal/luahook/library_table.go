package luahook

import (
	"math/bits"
	"slices"
	"sort"

	lua "github.com/yuin/gopher-lua"
)

var tableLibrary = libraryOf("table.", map[string]func(call) int{
	"concat": concat, "insert": insert, "remove": remove, "sort": sortItems,
})

// itemsPerStep is how many items are shifted along a list for one step.
const itemsPerStep = 8

func concat(c call) int {
	t := c.table()
	separator := c.optionalText(2)
	var parts []string
	first, last := c.place(3, 1), c.place(4, len(t.items))
	for n := first; n <= last; n++ {
		c.spend(1)
		parts = append(parts, c.joinable(c.get(t, number(float64(n)))))
	}
	return c.pushJoined(parts, separator)
}

func insert(c call) int {
	c.atMost(3)
	t := c.table()
	count := c.state.GetTop()
	if count < 2 {
		c.reject(2, "an item")
	}
	item := c.arg(count)
	end := len(t.items) + 1
	n := end
	if count == 3 {
		n = c.place(2, 0)
	}
	switch {
	case n < 1:
		c.reject(2, "a place of 1 or more")
	case n > end:
		c.set(t, number(float64(c.whole(2))), item) // there is nothing to move, and the gap takes no room
	case n == end:
		c.push(t, item)
	default:
		c.spend((end - n) / itemsPerStep)
		c.push(t, t.items[end-2])
		copy(t.items[n:end], t.items[n-1:])
		t.items[n-1] = item
	}
	return 0
}

func remove(c call) int {
	t := c.table()
	n := c.place(2, len(t.items))
	if n < 1 || n > len(t.items) {
		return c.pushResults(lua.LNil)
	}
	c.spend((len(t.items) - n) / itemsPerStep)
	item := t.items[n-1]
	t.items = slices.Delete(t.items, n-1, n)
	t.trim()
	return c.pushResults(visibleItem(item))
}

// sortItems is stable, so that ties come out the same way everywhere.
func sortItems(c call) int {
	t := c.table()
	before := c.arg(2)
	if before != lua.LNil && before.Type() != lua.LTFunction {
		c.reject(2, "a function")
	}
	c.spend(len(t.items) * bits.Len(uint(len(t.items))))
	items := slices.Clone(t.items) // the function may change the table
	sort.SliceStable(items, func(i, j int) bool {
		c.spend(1)
		a, b := visibleItem(items[i]), visibleItem(items[j])
		if before == lua.LNil {
			return c.less(a, b)
		}
		c.pushResults(before, a, b)
		c.callBack(2, 1)
		defer c.state.Pop(1)
		return lua.LVAsBool(c.state.Get(-1))
	})
	copy(t.items, items)
	t.trim()
	return 0
}
