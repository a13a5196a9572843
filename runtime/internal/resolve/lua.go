package resolve

import (
	"errors"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A script is a compiled Lua block, and the game as that block sees it.
type script struct {
	*model.Script
	code  *compiler
	pos   diag.Pos
	frame *frame // of the run under way
	reads []expr
	calls [][]*dynamicCall
}

// errGivingUp carries the Explorer's abandoning of a path out through Lua.
var errGivingUp = errors.New("giving up")

func (c *compiler) lua(n *model.Node) expr {
	bound := n.Script()
	s := &script{Script: bound, code: c, pos: n.Pos, reads: make([]expr, len(bound.Names)), calls: make([][]*dynamicCall, len(bound.Names))}
	for i, name := range bound.Chunk.Names {
		if name.Use == luahook.Read {
			s.reads[i] = c.expr(bound.Names[i])
		}
	}
	m, params := c.m, len(n.Kids)
	return func(f *frame) value.Value {
		if m.allow(model.Opaque, n.Pos); m.sandbox == nil {
			m.sandbox = luahook.NewSandbox(m.Meter)
		}
		s.chargeReplay()
		outer := s.frame
		s.frame = f
		v, err := m.sandbox.Run(s.Chunk, s, f.locals[:params])
		s.frame = outer
		switch {
		case errors.Is(err, errGivingUp):
			m.Explorer.GiveUp()
		case !errors.Is(err, errStopped):
			m.checkAt(n.Pos, err)
		}
		return v
	}
}

// onlyRolls reports whether n is a Lua block that has nothing from the game but dice and tables.
func onlyRolls(n *model.Node) bool {
	return n.Op == model.Lua && len(n.Kids) == 0 && !slices.ContainsFunc(n.Extra, func(name *model.Node) bool {
		builtIn := name.BuiltIn()
		return builtIn == nil || builtIn.IsHosted() || builtIn.Call == nil && !name.Calls(model.FnRoll, model.FnPool, model.FnPick)
	})
}

// chargeReplay counts a crossing between Lua and Go while odds are worked out. Each path reruns a script from its start,
// and if that were free, a hopeless question would take far longer to refuse.
func (s *script) chargeReplay() {
	const stepsPerCrossing = 20
	if m := s.code.m; m.Explorer != nil {
		m.checkAt(diag.Pos{}, m.Meter.Spend(stepsPerCrossing))
	}
}

// catch turns the machine's way of failing into an error, since a panic must not cross Lua.
// The evaluation fails with that error as soon as Lua has let go, so nothing needs putting back here.
func (s *script) catch(err *error) {
	explorer := s.code.m.Explorer
	switch caught := recover().(type) {
	case nil:
	case failure:
		*err = caught.fault
	default:
		if explorer == nil || !explorer.GivingUp() {
			panic(caught)
		}
		*err = errGivingUp
	}
}

func (s *script) Read(name int) (v value.Value, err error) {
	defer s.catch(&err)
	return s.reads[name](s.frame), nil
}

func (s *script) Assign(name int, v value.Value) (err error) {
	defer s.catch(&err)
	if place := s.Names[name]; place.Op == model.Adjust {
		s.code.m.adjust(s.frame.run, place.Slot, v)
	} else {
		s.frame.locals[place.Slot] = v
	}
	return nil
}

func (s *script) Call(name int, args []value.Value, named []luahook.Argument) (v value.Value, err error) {
	defer s.catch(&err)
	s.chargeReplay()
	site := s.Names[name].Site()
	if define, ok := site.Callee.(*model.Define); ok && define.Decl == nil && len(named) > 0 {
		args, named = append(args, asRecord(named)), nil // Lua's own functions take a table as a table
	}
	for i := range named {
		named[i].Name = s.code.m.Rules.Spelling(named[i].Name, s.pos)
	}
	f := s.frame
	v = s.code.callDynamic(&s.calls[name], site.Callee, Call{Args: args, Named: named, frame: f})
	if s.Names[name].Calls(model.FnStop) {
		return v, errStopped
	}
	return v, nil
}

func asRecord(named []luahook.Argument) value.Value {
	names, values := make([]string, len(named)), make([]value.Value, len(named))
	for i, arg := range named {
		names[i], values[i] = arg.Name, arg.Value
	}
	return value.Record(value.ShapeOf(names...), values)
}

// keyIn returns the name of a member as the script's author means it.
func (s *script) keyIn(owner, key value.Value) value.Value {
	name := key.Filled()
	if _, isTable := owner.Thing().(*model.Table); key.Kind() == value.KindText && !isTable {
		if spelling := s.code.m.Rules.Spelling(name, s.pos); spelling != name {
			return value.Text(spelling)
		}
	}
	return key
}

func (s *script) Get(owner, key value.Value) (v value.Value, err error) {
	defer s.catch(&err)
	return s.code.m.at(owner, s.keyIn(owner, key), &diag.Pos{}), nil
}

func (s *script) Set(owner, key, v value.Value) (err error) {
	defer s.catch(&err)
	m := s.code.m
	m.put(owner, m.memberFor(s.keyIn(owner, key), diag.Pos{}), model.Becomes, v, &diag.Pos{})
	return nil
}

func (s *script) Face(low, high int64) (face int64, err error) {
	defer s.catch(&err)
	s.chargeReplay()
	m := s.code.m
	if face = m.face(low, high, diag.Pos{}); m.Trace != nil {
		m.Trace.Add(&trace.Node{Kind: trace.Roll, Label: "math.random", Value: value.Int(face)})
	}
	return face, nil
}
