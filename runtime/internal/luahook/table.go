package luahook

import (
	"math"
	"slices"

	lua "github.com/yuin/gopher-lua"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A table is a Lua table. gopher-lua's own fills the gap before a far index and hides the cost of deleted keys,
// so its memory and time cannot be counted.
type table struct {
	items   []lua.LValue // keys 1 to len(items); the last is never nil
	entries []entry      // all other keys, in the order they were first set
	index   map[any]int  // into entries, once there are many
	written int          // the length its constructor gave it, trailing nils included, until it is changed

	// A list or record from the Host is copied only when it is changed or walked, so that reading one item is cheap.
	origin value.Value
	isLazy bool
	inner  map[int]*table // the tables handed out for its items while it is lazy

	isConverting bool // it is being converted to a value; meeting it again means that it holds itself
}

type entry struct {
	key, value lua.LValue // the key is nil once it has moved to the items
	kept       bool       // the field exists even while its value is nil
}

func (*table) String() string       { return "table" }
func (*table) Type() lua.LValueType { return lua.LTTable }

// A noneItem holds the place of none in a list from the Host. It reads as nil, but does not end the list.
type noneItem struct{ *lua.LNilType }

// visibleItem returns an item as Lua code sees it.
func visibleItem(item lua.LValue) lua.LValue {
	if _, ok := item.(noneItem); ok {
		return lua.LNil
	}
	return item
}

// maxUnindexed is how many entries are searched one by one.
const maxUnindexed = 8

func (s *Sandbox) newTable() *table {
	s.allocate(bytesPerTable)
	return &table{}
}

// position returns key as a place in a list, or 0.
func position(key lua.LValue) int {
	if n, ok := key.(lua.LNumber); ok && n >= 1 && n <= math.MaxInt32 && n == lua.LNumber(int(n)) {
		return int(n)
	}
	return 0
}

// identity returns what makes two keys the same.
func identity(key lua.LValue) any {
	if t, ok := key.(*thing); ok {
		return t.self()
	}
	return key
}

// find returns the place of key among the entries, or -1. It charges for reading a key that is a text.
func (s *Sandbox) find(t *table, key lua.LValue) int {
	if text, ok := key.(lua.LString); ok {
		s.scan(len(text))
	}
	id := identity(key)
	if t.index == nil {
		return slices.IndexFunc(t.entries, func(e entry) bool { return identity(e.key) == id })
	}
	if i, ok := t.index[id]; ok {
		return i
	}
	return -1
}

func (s *Sandbox) addEntry(t *table, e entry) {
	s.allocate(bytesPerEntry)
	t.entries = append(t.entries, e)
	switch {
	case t.index != nil:
		t.index[identity(e.key)] = len(t.entries) - 1
	case len(t.entries) > maxUnindexed:
		t.index = make(map[any]int, 2*maxUnindexed)
		for i, e := range t.entries {
			t.index[identity(e.key)] = i
		}
	}
}

func (t *table) length() int {
	if t.isLazy {
		items, _ := t.origin.AsList()
		return len(items)
	}
	return len(t.items)
}

func (s *Sandbox) get(t *table, key lua.LValue) lua.LValue {
	if n := position(key); n > 0 && n <= t.length() {
		if t.isLazy {
			return s.originalItem(t, n-1)
		}
		return visibleItem(t.items[n-1])
	}
	at := s.find(t, key)
	if at >= 0 {
		return t.entries[at].value
	}
	shape, _, isRecord := t.origin.AsRecord()
	if !isRecord {
		return lua.LNil
	}
	i := s.fieldIndex(shape, key)
	switch {
	case i < 0:
		fault := diag.New(diag.Pos{}, diag.Lua, "%s has no field %.60s", t.origin.Describe(), s.textOf(key))
		s.fail(fault.Suggest(s.textOf(key), slices.Values(shape.Names())))
	case t.isLazy:
		return s.originalItem(t, i)
	}
	return t.entries[i].value
}

// fieldIndex finds a record's field as the rules do, where an inexact spelling will serve. It returns -1 for none.
func (s *Sandbox) fieldIndex(shape *value.Shape, key lua.LValue) int {
	name := s.textOf(key)
	s.spend(len(*shape) / maxUnindexed)
	if i := slices.IndexFunc(*shape, func(f value.Field) bool { return f.String() == name }); i >= 0 {
		return i
	}
	s.spend(len(name))
	return shape.Index(value.FieldOf(name))
}

func (s *Sandbox) set(t *table, key, v lua.LValue) {
	if n, isNumber := key.(lua.LNumber); key == lua.LNil || isNumber && math.IsNaN(float64(n)) {
		s.fail(luaError("%s cannot be a key of a table", describe(key)))
	}
	s.materialize(t)
	n := position(key)
	if n > 0 && n <= len(t.items) {
		t.items[n-1] = v
		t.trim()
		return
	}
	if n == len(t.items)+1 && v != lua.LNil {
		s.push(t, v)
		return
	}
	i := s.find(t, key)
	if shape, _, isRecord := t.origin.AsRecord(); isRecord && i < 0 {
		i = s.fieldIndex(shape, key)
	}
	if i >= 0 {
		t.entries[i].value = v
	} else if v != lua.LNil {
		s.addEntry(t, entry{key: key, value: v})
	}
}

// trim drops the nils at the end of the items, after a change to them.
func (t *table) trim() {
	t.written = 0
	for len(t.items) > 0 && t.items[len(t.items)-1] == lua.LNil {
		t.items = t.items[:len(t.items)-1]
	}
}

// push adds an item at the end, and then any entries that carry on from it.
func (s *Sandbox) push(t *table, v lua.LValue) {
	s.removePosition(t, len(t.items)+1)
	t.written = 0
	for v != lua.LNil {
		s.allocate(bytesPerItem)
		t.items = append(t.items, v)
		v = s.removePosition(t, len(t.items)+1)
	}
}

// removePosition removes a position from the entries, and returns the value it had.
func (s *Sandbox) removePosition(t *table, n int) lua.LValue {
	if len(t.entries) == 0 {
		return lua.LNil
	}
	i := s.find(t, lua.LNumber(n))
	if i < 0 {
		return lua.LNil
	}
	v := t.entries[i].value
	delete(t.index, identity(t.entries[i].key))
	t.entries[i] = entry{value: lua.LNil}
	return v
}

// next returns the pair after key: first the items, then the entries. It returns a nil key at the end.
func (s *Sandbox) next(t *table, key lua.LValue) (nextKey, v lua.LValue) {
	s.materialize(t)
	item := position(key)
	from := 0
	at := s.find(t, key)
	if at >= 0 {
		item, from = len(t.items), at+1
	} else if item == 0 && key != lua.LNil {
		s.fail(luaError("next needs a key of the table, but this is %s", describe(key)))
	}
	for ; item < len(t.items); item++ {
		s.spend(1)
		if t.items[item] != lua.LNil {
			return lua.LNumber(item + 1), visibleItem(t.items[item])
		}
	}
	for _, e := range t.entries[from:] {
		s.spend(1)
		if e.value != lua.LNil {
			return e.key, e.value
		}
	}
	return lua.LNil, lua.LNil
}

// constructorOf returns the function for a table constructor. Each field is one argument, or two if it is keyed.
func constructorOf(keyed []bool) *lua.LFunction {
	keys := 0
	for _, hasKey := range keyed {
		if hasKey {
			keys++
		}
	}
	return builtin(func(s *Sandbox) int {
		var room [bundleSize]lua.LValue
		args := s.unbundled(room[:0])
		t := s.newTable()
		s.allocate((len(args) - 2*keys) * bytesPerItem)
		items := make([]lua.LValue, 0, len(args)-2*keys)
		t.entries = make([]entry, 0, keys)
		for field := 0; len(args) > 0; field++ {
			if field < len(keyed) && keyed[field] {
				s.setWritten(t, args[0], args[1])
				args = args[2:]
			} else {
				items = append(items, args[0])
				args = args[1:]
			}
		}
		s.setWrittenItems(t, items)
		return s.pushResults(t)
	})
}

// setWritten sets a constructor's field. A name that is given nil is a field whose value is none.
func (s *Sandbox) setWritten(t *table, key, v lua.LValue) {
	if key.Type() == lua.LTString && v == lua.LNil {
		at := s.find(t, key)
		if at < 0 {
			s.addEntry(t, entry{key: key, value: v, kept: true})
		}
	}
	s.set(t, key, v)
}

// setWrittenItems sets a constructor's unkeyed items, which win over keyed ones in the same places.
func (s *Sandbox) setWrittenItems(t *table, items []lua.LValue) {
	if len(items) == 0 {
		return
	}
	for n := range items {
		s.removePosition(t, n+1)
	}
	t.items = append(items, t.items[min(len(items), len(t.items)):]...)
	t.trim()
	s.push(t, s.removePosition(t, len(t.items)+1))
	t.written = len(items)
}
