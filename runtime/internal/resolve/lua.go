package resolve

import (
	"errors"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// A script is a compiled Lua block, and the game as that block sees it.
type script struct {
	*model.Script
	r        *Resolver
	compiler *eval.Compiler
	pos      diag.Pos
	frame    *eval.Frame // of the run under way
	loop     *odds.Loop  // that it is a run of, or nil
	// These are by the index of a free name.
	reads []eval.Expr
	calls [][]*dynamicCall
}

// errStopped ends a Lua block early: after stop(), or where the odds have seen enough of one run.
var errStopped = errors.New("stopped")

// nowhere is the place of a fault in what Lua asks for, which Lua then gives its own line.
var nowhere = &diag.Pos{}

func (r *Resolver) compileLua(c *eval.Compiler, n *model.Node) eval.Expr {
	names := n.Script().Names
	s := &script{Script: n.Script(), r: r, compiler: c, pos: n.Pos}
	s.reads, s.calls = make([]eval.Expr, len(names)), make([][]*dynamicCall, len(names))
	for i, name := range s.Chunk.Names {
		if name.Use == luahook.Read {
			s.reads[i] = c.Expr(names[i])
		}
	}
	if !c.IsForOdds() || r.HasPlainOdds || !s.Chunk.Random && !slices.ContainsFunc(names, isRoll) {
		return func(f *eval.Frame) value.Value { return s.run(f, len(n.Kids), nil) }
	}
	setsLocals := slices.ContainsFunc(names, func(name *model.Node) bool {
		return name.Op.IsStatement() || name.BuiltIn() != nil && name.BuiltIn().Has(model.Controls)
	})
	return func(f *eval.Frame) value.Value {
		var locals odds.Locals
		if setsLocals {
			locals[0] = f.Locals
		}
		if setsLocals && f.Run != nil {
			locals[1] = f.Run.Frame.Locals
		}
		return r.Explorer.Loop(locals, func(loop *odds.Loop) value.Value { return s.run(f, len(n.Kids), loop) })
	}
}

// isRoll reports whether a free name of a script is a call that is likely to roll.
func isRoll(name *model.Node) bool {
	return name.Op == model.Call && (name.Effects&model.Rolls != 0 || name.Action() != nil)
}

// run runs the script, whose arguments are the first locals.
func (s *script) run(f *eval.Frame, arguments int, loop *odds.Loop) value.Value {
	r := s.r
	r.Allow(model.Opaque, s.pos)
	if r.sandbox == nil {
		r.sandbox = luahook.NewSandbox(r.Meter)
	}
	s.chargeReplay()
	outerFrame, outerLoop := s.frame, s.loop
	s.frame, s.loop = f, loop
	v, err := r.sandbox.Run(s.Chunk, s, f.Locals[:arguments])
	s.frame, s.loop = outerFrame, outerLoop
	if !errors.Is(err, errStopped) {
		r.CheckAt(s.pos, err)
	}
	return v
}

// Before gives the odds a chance to merge this run with others, before each roll.
func (s *script) Before(name int) error {
	if s.loop == nil || name != luahook.Random && !isRoll(s.Names[name]) {
		return nil
	}
	mustEnd := s.loop.Pause(s.r.sandbox.Moment())
	if mustEnd {
		return errStopped
	}
	return nil
}

// chargeReplay counts a crossing between Lua and Go while odds are worked out. Each path reruns a script from its start,
// and if that were free, a hopeless question would take far longer to refuse.
func (s *script) chargeReplay() {
	const stepsPerCrossing = 20
	if s.r.Explorer != nil {
		s.r.Spend(stepsPerCrossing, diag.Pos{})
	}
}

// toLua returns what do gives, or its fault. Lua may print a unit, and so depends on its name.
func (s *script) toLua(do func() value.Value) (v value.Value, err error) {
	err = s.r.Catch(func() { v = do() })
	s.r.NoteNames(v)
	return v, err
}

func (s *script) Read(name int) (value.Value, error) {
	return s.toLua(func() value.Value { return s.reads[name](s.frame) })
}

func (s *script) Assign(name int, v value.Value) error {
	place := s.Names[name]
	if place.Op == model.Adjust {
		return s.r.Catch(func() { s.r.Adjust(s.frame.Run, place.Slot, v) })
	}
	s.frame.Locals[place.Slot] = v
	return nil
}

func (s *script) Call(name int, args []value.Value, named []luahook.Argument) (value.Value, error) {
	callee := s.Names[name]
	if define := callee.Define(); define != nil && define.Decl == nil && len(named) > 0 {
		args, named = append(args, asRecord(named)), nil // Lua's own functions take a table as a table
	}
	for i := range named {
		named[i].Name = s.r.Rules.Spelling(named[i].Name, s.pos)
	}
	v, err := s.toLua(func() value.Value {
		s.chargeReplay()
		i := slices.IndexFunc(s.calls[name], func(call *dynamicCall) bool { return call.fits(args, named) })
		if i < 0 {
			i = len(s.calls[name])
			s.calls[name] = append(s.calls[name], s.r.compileDynamic(s.compiler, *callee.Site(), len(args), named))
		}
		return s.calls[name][i].run(s.frame, args, named)
	})
	if err == nil && callee.Calls(model.FnStop) {
		return v, errStopped
	}
	return v, err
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
	if _, isTable := owner.Thing().(*model.Table); isTable || key.Kind() != value.KindText {
		return key
	}
	if spelling := s.r.Rules.Spelling(key.Filled(), s.pos); spelling != key.Filled() {
		return value.Text(spelling)
	}
	return key
}

func (s *script) Get(owner, key value.Value) (value.Value, error) {
	return s.toLua(func() value.Value { return s.r.item(owner, s.keyIn(owner, key), nowhere) })
}

func (s *script) Set(owner, key, v value.Value) error {
	return s.r.Catch(func() { s.r.assign(owner, s.r.memberFor(s.keyIn(owner, key), *nowhere), model.Becomes, v, nowhere) })
}

func (s *script) Face(low, high int64) (face int64, err error) {
	err = s.r.Catch(func() {
		s.chargeReplay()
		face = s.r.Face(low, high, *nowhere)
		if s.r.Trace != nil {
			s.r.Trace.Add(&trace.Node{Kind: trace.Roll, Label: "math.random", Value: value.Int(face)})
		}
	})
	return face, err
}
