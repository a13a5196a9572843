package eval

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Builtin carries out a built-in function that needs the game.
type Builtin func(Call) value.Value

// A Form compiles a call of a built-in in a way of its own. It returns nil to leave the call to the Builtin.
type Form func(*Compiler, *model.Node) Expr

// A Call is what a Builtin is given.
type Call struct {
	Args  []value.Value // in the order of its parameters, up to the last that was given
	Named []luahook.Argument
	At    *diag.Pos
	Frame *Frame // the caller's, if it has one
	// IsUnused is set if the caller will not look at the result.
	IsUnused bool
	// PassesOver is set if an action that the built-in takes is to be passed over, should it be refused.
	PassesOver bool
}

// Arg returns an argument, or none if it was left out.
func (c Call) Arg(i int) value.Value {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return value.Value{}
}

// Source returns the unit whose rule is making the call, or nil.
func (c Call) Source() *state.Unit {
	switch {
	case c.Frame == nil:
		return nil
	case c.Frame.Self != nil:
		return c.Frame.Self
	case c.Frame.Run != nil:
		return c.Frame.Run.Actor
	}
	return nil
}

func provideBuiltins(t *Thread) {
	provide := func(id model.BuiltInID, builtin func(*Thread, Call) value.Value) {
		t.Builtins[id] = func(c Call) value.Value { return builtin(t, c) }
	}
	provide(model.FnRecord, record)
	provide(model.FnPool, pool)
	provide(model.FnRoll, roll)
	provide(model.FnKeys, keys)
	provide(model.FnFixDice, fixDice)
	provide(model.FnSay, say)
	provide(model.FnStop, stop)
	provide(model.FnRedo, redo)
	for id, form := range map[model.BuiltInID]Form{
		model.FnSay: (*Compiler).onlyIfHeard, model.FnFaces: (*Compiler).working, model.FnModifiers: (*Compiler).working,
		model.FnAdjustments: (*Compiler).adjustments,
		model.FnWhy:         (*Compiler).why, model.FnFails: (*Compiler).fails,
		model.FnChance: (*Compiler).question, model.FnMean: (*Compiler).question, model.FnOdds: (*Compiler).question,
		model.FnMin: (*Compiler).extreme, model.FnMax: (*Compiler).extreme,
		model.FnFloor: (*Compiler).roundedQuotient, model.FnCeil: (*Compiler).roundedQuotient,
	} {
		t.Forms[id] = form
	}
}

func (c *Compiler) call(n *model.Node, isUsed bool) Expr {
	if builtIn := n.BuiltIn(); builtIn != nil {
		for _, form := range []Form{(*Compiler).summary, poolSummary, c.t.Forms[builtIn.ID]} {
			if form == nil {
				continue
			}
			if code := form(c, n); code != nil {
				return code
			}
		}
	}
	return c.CallWith(n, c.Operands(n.Kids), isUsed)
}

// CallWith compiles a call whose arguments are ordinary values.
func (c *Compiler) CallWith(n *model.Node, args []Operand, isUsed bool) Expr {
	switch {
	case n.Define() != nil:
		return c.callDefine(n, args)
	case n.BuiltIn() != nil:
		return c.callBuiltIn(n, args, isUsed)
	}
	return c.t.Host.Call(c, n, args, isUsed)
}

// An Argument is an operand, and the place that its value goes to.
type Argument struct {
	Operand
	Place int
}

// Arguments are those of one call, as they are written.
type Arguments []Argument

// ArgumentsOf pairs the operands of a call with their places.
func ArgumentsOf(call *model.Node, operands []Operand) Arguments {
	args := make(Arguments, len(operands))
	for i, operand := range operands {
		args[i] = Argument{operand, call.Site().Places[i]}
	}
	return args
}

// Fill works out the arguments in the caller's frame, and puts each in its place.
func (args Arguments) Fill(places []value.Value, f *Frame) {
	for i := range args {
		arg := &args[i]
		places[arg.Place] = arg.In(f)
	}
}

type builtInCall struct {
	t       *Thread
	builtIn *model.BuiltIn
	args    Arguments
	site    *model.CallSite
	at      *diag.Pos
	count   int  // of its parameters, up to the last that is given
	hasGaps bool // some of those are left out, or some arguments are for none of them
	isUsed  bool
}

func (c *Compiler) callBuiltIn(n *model.Node, args []Operand, isUsed bool) Expr {
	call := &builtInCall{t: c.t, builtIn: n.BuiltIn(), args: ArgumentsOf(n, args), site: n.Site(), at: &n.Pos, isUsed: isUsed}
	for _, arg := range call.args {
		call.count = max(call.count, arg.Place+1)
	}
	call.hasGaps = call.count != len(args) || slices.Contains(n.Site().Places, model.Open)
	return call.run
}

func (b *builtInCall) run(f *Frame) value.Value {
	t := b.t
	top := t.top
	values := t.reserve(b.count)
	var named []luahook.Argument
	if b.hasGaps {
		named = b.fillAroundGaps(values, f)
	} else {
		b.args.Fill(values, f)
	}
	var v value.Value
	if b.builtIn.Call != nil {
		v = t.callPlain(b.builtIn, values, b.at)
	} else {
		t.Allow(b.builtIn.Effects&model.Unsteady, *b.at)
		v = t.Builtins[b.builtIn.ID](Call{values, named, b.at, f, !b.isUsed, f.PassesOver(b.site)})
	}
	t.top = top
	return v
}

func (b *builtInCall) fillAroundGaps(values []value.Value, f *Frame) (named []luahook.Argument) {
	clear(values)
	for i := range b.args {
		arg := &b.args[i]
		if arg.Place != model.Open {
			values[arg.Place] = arg.In(f)
		} else {
			named = append(slices.Grow(named, len(b.args)-i), luahook.Argument{Name: b.site.Names[i], Value: arg.In(f)})
		}
	}
	return named
}

// callPlain calls a built-in that needs no game, or one of the host's.
func (t *Thread) callPlain(builtIn *model.BuiltIn, args []value.Value, at *diag.Pos) value.Value {
	if builtIn.IsHosted() {
		t.Allow(model.Opaque, *at)
		t.Cache.Untracked()
	}
	for _, arg := range args {
		t.spendOnNumber(arg, at)
	}
	if t.Cache.IsRecording() {
		t.noteNamesPassed(builtIn, args)
	}
	v, err := builtIn.Call(t.Meter, args)
	t.CheckAt(*at, err)
	if builtIn.IsHosted() {
		t.Host.Admit(v, *at)
	} else if v.Kind() >= value.KindList {
		t.Sized(v, *at)
	}
	return v
}

// noteNamesPassed notes the names of the units that a function could print, or compare with a text.
func (t *Thread) noteNamesPassed(builtIn *model.BuiltIn, args []value.Value) {
	if builtIn.ID == model.FnFirst || builtIn.ID == model.FnCount && len(args) == 1 {
		return
	}
	for _, arg := range args {
		t.NoteNames(arg)
	}
}

// withValues returns the plain built-in of a call, for arguments that are already worked out.
func (c *Compiler) withValues(n *model.Node) func(args ...value.Value) value.Value {
	t, builtIn := c.t, n.BuiltIn()
	return func(args ...value.Value) value.Value { return t.callPlain(builtIn, slices.Clone(args), &n.Pos) }
}

// extreme compiles min or max of two values, with a short cut for small numbers.
func (c *Compiler) extreme(n *model.Node) Expr {
	if len(n.Kids) != 2 || n.HasNamedArguments() {
		return nil
	}
	p, inFull, isMax := c.Pair(n), c.withValues(n), n.Calls(model.FnMax)
	return func(f *Frame) value.Value {
		a, b := p.Left.In(f), p.Right.In(f)
		x, aIsSmall := Small(a)
		y, bIsSmall := Small(b)
		switch {
		case !aIsSmall || !bIsSmall:
			return inFull(a, b)
		case isMax:
			return value.Int(max(x, y))
		}
		return value.Int(min(x, y))
	}
}

// roundedQuotient compiles floor or ceil of a division, and makes no fraction on the way between small numbers.
func (c *Compiler) roundedQuotient(n *model.Node) Expr {
	quotient := n.Kids[0]
	if quotient.Op != model.Arithmetic || quotient.Operator != model.DividedBy {
		return nil
	}
	p, inFull, isCeil := c.Pair(quotient), c.withValues(n), n.Calls(model.FnCeil)
	return func(f *Frame) value.Value {
		a, b := p.Left.In(f), p.Right.In(f)
		x, aIsSmall := Small(a)
		y, bIsSmall := Small(b)
		switch {
		case !aIsSmall || !bIsSmall || y <= 0:
			return inFull(p.Operate(model.DividedBy, a, b, &p.Node.Pos))
		case isCeil && x%y > 0:
			return value.Int(x/y + 1)
		case !isCeil && x%y < 0:
			return value.Int(x/y - 1)
		}
		return value.Int(x / y)
	}
}
