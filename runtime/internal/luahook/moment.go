package luahook

import (
	"cmp"
	"encoding/binary"
	"maps"
	"math"
	"math/bits"
	"reflect"
	"slices"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/cowl-lang/cowl/lang/value"
)

// A Moment is the innermost Run, while it is calling its Host. The odds use it to merge runs that have come to the same thing.
type Moment struct {
	s     *Sandbox
	calls []activation // that are under way, the Host's first
}

type activation struct {
	*lua.Debug
	registers int // in use
}

// Moment returns the present one. It is good until the Host's method returns.
func (s *Sandbox) Moment() *Moment { return &Moment{s: s} }

// Place returns which instruction each call under way is at, and which registers hold which functions.
// It reports false if the registers are not all that the run depends on.
func (m *Moment) Place() (place string, ok bool) {
	if m.s.callbacks > 0 { // then a library function is under way, with variables in Go
		return "", false
	}
	key, ok := m.findCalls()
	c := copier{s: m.s} // to look for a function inside a table
	for _, register := range m.registers() {
		function, isFunction := register.(*lua.LFunction)
		if !isFunction {
			c.copy(register)
			key = append(key, 0)
			continue
		}
		ok = ok && !slices.ContainsFunc(function.Upvalues, (*lua.Upvalue).IsClosed) // those would be variables of its own
		key = binary.AppendUvarint(key, codeOf(function))
	}
	return string(key), ok && !c.hasFunctions
}

// findCalls lists the calls under way, and returns a key for where each has got to.
func (m *Moment) findCalls() (key []byte, ok bool) {
	var codes []uint64
	top := -1
	for level := 0; ; level++ {
		call, exists := m.s.state.GetStack(level)
		if !exists {
			return key, true
		}
		frame := frameOf(call)
		called, _ := m.s.state.GetInfo("f", call, nil)
		function, _ := called.(*lua.LFunction)
		// GetStack skips the callers of a tail call. In a recursion, a closure may belong to any of several calls.
		if frame.tailCalls > 0 || slices.Contains(codes, codeOf(function)) || slices.ContainsFunc(function.Upvalues, (*lua.Upvalue).IsClosed) {
			return nil, false
		}
		codes = append(codes, codeOf(function))
		key = binary.AppendVarint(binary.AppendUvarint(key, codeOf(function)), int64(frame.instruction))
		registers := top - frame.firstLocal
		if level == 0 {
			registers = m.s.state.GetTop()
		}
		m.calls = append(m.calls, activation{call, registers})
		top = frame.base
	}
}

// A callFrame is what gopher-lua keeps for a call. It tells only the line that a call is at, and two rolls may share one,
// so this is read by reflection. The tests of the odds fail if a new version of it changes these fields.
type callFrame struct{ instruction, base, firstLocal, tailCalls int }

var frameFields = sync.OnceValue(func() (paths [4][]int) {
	frame, _ := reflect.TypeFor[lua.Debug]().FieldByName("frame")
	for i, name := range []string{"Pc", "Base", "LocalBase", "TailCall"} {
		field, _ := frame.Type.Elem().FieldByName(name)
		paths[i] = slices.Concat(frame.Index, field.Index)
	}
	return paths
})

func frameOf(call *lua.Debug) callFrame {
	field := func(i int) int { return int(reflect.ValueOf(call).Elem().FieldByIndex(frameFields()[i]).Int()) }
	return callFrame{field(0), field(1), field(2), field(3)}
}

// codeOf returns a number that all the closures of one function share.
func codeOf(function *lua.LFunction) uint64 {
	if function.IsG {
		return uint64(reflect.ValueOf(function).Pointer())
	}
	return uint64(reflect.ValueOf(function.Proto).Pointer())
}

func (m *Moment) registers() []lua.LValue {
	var registers []lua.LValue
	for _, call := range m.calls {
		for n := range call.registers {
			_, v := m.s.state.GetLocal(call.Debug, n+1)
			registers = append(registers, v)
		}
	}
	return registers
}

// Save returns a copy of the registers, and a key for them. Call Place first.
func (m *Moment) Save() (key value.Value, saved any) {
	c := copier{s: m.s, wantsKey: true}
	saved = c.copyAll(m.registers())
	return value.List(c.key...), saved
}

// Restore puts back what was saved at the same place. Functions stay, since each run makes its own.
func (m *Moment) Restore(saved any) {
	registers, _ := saved.([]lua.LValue)
	registers = (&copier{s: m.s}).copyAll(registers)
	for _, call := range m.calls {
		for n, v := range registers[:call.registers] {
			if _, isFunction := v.(*lua.LFunction); !isFunction {
				m.s.state.SetLocal(call.Debug, n+1, v)
			}
		}
		registers = registers[call.registers:]
	}
}

// A copier copies Lua values, and can list all that is in them as a key. A table that is met twice is copied once.
type copier struct {
	s              *Sandbox
	tables, copies []*table
	wantsKey       bool
	key            []value.Value
	hasFunctions   bool
}

// The marks that say what the next parts of a key are.
const (
	markPlain = iota
	markNumber
	markNoneItem
	markTable
	markTableAgain
	markBundle
)

func (c *copier) note(mark int, parts ...value.Value) {
	if c.wantsKey {
		c.key = append(append(c.key, value.Int(int64(mark))), parts...)
	}
}

func (c *copier) copyAll(values []lua.LValue) []lua.LValue {
	c.s.spend(len(values))
	copies := make([]lua.LValue, len(values))
	for i, v := range values {
		copies[i] = c.copy(v)
	}
	return copies
}

func (c *copier) copy(v lua.LValue) lua.LValue {
	switch v := v.(type) {
	case lua.LBool:
		c.note(markPlain, value.Bool(bool(v)))
	case lua.LNumber:
		c.note(markNumber, value.Int(int64(bits.ReverseBytes64(math.Float64bits(float64(v)))))) // which keeps it short
	case lua.LString:
		c.note(markPlain, value.Text(string(v)))
	case noneItem:
		c.note(markNoneItem)
	case *thing:
		c.note(markPlain, v.value)
		return &thing{v.value} // the next Run reuses the place that it is in
	case bundle:
		c.note(markBundle, value.Int(int64(len(v))))
		return bundle(c.copyAll(v))
	case *table:
		return c.copyTable(v)
	case *lua.LFunction:
		c.hasFunctions = true
		c.note(markPlain, value.Value{})
	default:
		c.note(markPlain, value.Value{})
	}
	return v
}

func (c *copier) copyTable(t *table) *table {
	if i := slices.Index(c.tables, t); i >= 0 {
		c.note(markTableAgain, value.Int(int64(i)))
		return c.copies[i]
	}
	c.s.spend(len(c.tables))
	copied := &table{written: t.written, origin: t.origin, isLazy: t.isLazy}
	c.tables, c.copies = append(c.tables, t), append(c.copies, copied)
	c.note(markTable, t.origin, value.Bool(t.isLazy))
	entries := c.tidied(t.entries)
	for _, size := range []int{t.written, len(t.items), len(entries), len(t.inner)} {
		c.note(markPlain, value.Int(int64(size)))
	}
	copied.items = c.copyAll(t.items)
	for _, e := range entries {
		c.note(markPlain, value.Bool(e.kept))
		copied.entries = append(copied.entries, entry{c.copy(e.key), c.copy(e.value), e.kept})
	}
	if t.index != nil {
		copied.index = make(map[any]int, len(t.entries))
		for i, e := range copied.entries {
			copied.index[identity(e.key)] = i
		}
	}
	for _, i := range slices.Sorted(maps.Keys(t.inner)) {
		if copied.inner == nil {
			copied.inner = map[int]*table{}
		}
		c.note(markPlain, value.Int(int64(i)))
		copied.inner[i] = c.copyTable(t.inner[i])
	}
	return copied
}

// tidied puts the entries of a table that has only numbers for keys in one order, if the chunk cannot tell.
func (c *copier) tidied(entries []entry) []entry {
	hasOtherKey := func(e entry) bool { return e.key != nil && e.key.Type() != lua.LTNumber }
	if len(entries) == 0 || c.s.chunk.usesPairs || slices.ContainsFunc(entries, hasOtherKey) {
		return entries
	}
	entries = slices.DeleteFunc(slices.Clone(entries), func(e entry) bool { return e.value == lua.LNil })
	slices.SortFunc(entries, func(a, b entry) int { return cmp.Compare(lua.LVAsNumber(a.key), lua.LVAsNumber(b.key)) })
	return entries
}
