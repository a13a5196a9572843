package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Builtin carries out a built-in function that needs the game.
type Builtin func(*Machine, Call) value.Value

// A Call is what a Builtin is given.
type Call struct {
	Args  []value.Value // in the order of its parameters, up to the last that was given
	Named []luahook.Argument
	Pos   diag.Pos
	// Unused is set if the caller will not look at the result.
	Unused bool

	frame *frame
	at    *diag.Pos // Pos again, where it can be pointed to without being copied to the heap
}

// Arg returns an argument, or none if it was left out.
func (c Call) Arg(i int) value.Value {
	if i < len(c.Args) {
		return c.Args[i]
	}
	return value.Value{}
}

// source returns the unit whose rule is making the call, or nil.
func (c Call) source() *state.Unit {
	if c.frame != nil && c.frame.self != nil {
		return c.frame.self
	}
	if c.frame != nil && c.frame.run != nil {
		return c.frame.run.actor
	}
	return nil
}

// builtins are filled in by init, since they lead back to the compiler that looks them up.
var builtins map[string]Builtin

func init() {
	builtins = map[string]Builtin{
		"pool": pool, "roll": roll, "pick": pick, "draw": draw, "shuffle": shuffle, "card": cardNamed, "keys": keys,
		"fix_dice": fixDice, "fix_cards": fixCards,
		"has": has, "level": level, "held": held, "traits": traits, "units": units, "is": is, "spend": spend,
		"apply": apply, "remove": remove, "activate": switchTo(true), "deactivate": switchTo(false),
		"summon": summon, "dismiss": dismiss, "become": become, "revert": revert,
		"ask": ask, "say": say, "stop": stop, "redo": redo, "moves": moves, "take": take, "again": again, "this_move": thisMove,
		"fire": fire, "foes": foes, "allies": allies,
	}
}

// calleeOf returns what n is a call of, or nil if that is no T.
func calleeOf[T any](n *bind.Node) (callee *T) {
	if site, _ := n.Ref.(*bind.CallSite); site != nil {
		callee, _ = any(site.Callee).(*T)
	}
	return callee
}

func builtInOf(n *bind.Node) *bind.BuiltIn { return calleeOf[bind.BuiltIn](n) }

func hasNames(call *bind.Node) bool {
	site, _ := call.Ref.(*bind.CallSite)
	return slices.ContainsFunc(site.Names, func(name string) bool { return name != "" })
}

func isBuiltIn(n *bind.Node, names ...string) bool {
	builtIn := builtInOf(n)
	return builtIn != nil && !builtIn.Hosted && slices.Contains(names, builtIn.Name())
}

func callsBuiltIn(n *bind.Node, name string) (calls bool) {
	n.Walk(func(inner *bind.Node) { calls = calls || isBuiltIn(inner, name) })
	return calls
}

func (c *compiler) call(n *bind.Node, used bool) expr {
	site, _ := n.Ref.(*bind.CallSite)
	if action, ok := site.Callee.(*bind.Action); ok {
		if used {
			return c.callAction(n, site, action, wholeRecord)
		}
		return c.callAction(n, site, action, nothing)
	}
	if body := c.inlined(n); body != nil {
		defer c.inline()()
		return c.bare(body)
	}
	if code := c.specialForm(n); code != nil {
		return code
	}
	return c.callWith(n, site, c.operands(n.Kids), used)
}

// callWith compiles a call whose arguments are ordinary values.
func (c *compiler) callWith(n *bind.Node, site *bind.CallSite, args []operand, used bool) expr {
	switch callee := site.Callee.(type) {
	case *bind.Define:
		return c.callDefine(n, site, callee, args)
	case *bind.Sheet:
		return func(f *frame) value.Value {
			var name value.Value
			var given []value.Value
			for i := range args {
				if arg, place := &args[i], site.Places[i]; place == bind.Open {
					name = value.Text(arg.in(f).Filled())
				} else {
					given = append(given, c.m.Rules.Stats[place].Value, arg.in(f))
				}
			}
			return c.m.Build(callee, name, given, n.Pos).Value
		}
	}
	return c.callBuiltin(n, site, args, used)
}

// A callSite is a call with its arguments and where each goes.
type callSite struct {
	args []argument
	m    *Machine
	pos  *diag.Pos
}

type argument struct {
	operand
	place int
}

func (c *compiler) callSite(n *bind.Node, site *bind.CallSite, args []operand) callSite {
	call := callSite{make([]argument, len(args)), c.m, &n.Pos}
	for i, arg := range args {
		call.args[i] = argument{arg, site.Places[i]}
	}
	return call
}

// fill works out the arguments in the caller's frame, and puts each in its place.
func (s *callSite) fill(places []value.Value, f *frame) {
	for i := range s.args {
		arg := &s.args[i]
		places[arg.place] = arg.in(f)
	}
}

type defineCall struct {
	callSite
	body     *routine
	defaults []func(*frame)
	compile  func()
}

//go:noinline
func (c *compiler) callDefine(n *bind.Node, site *bind.CallSite, define *bind.Define, args []operand) expr {
	s := &defineCall{callSite: c.callSite(n, site, args)}
	s.compile = func() { s.body, s.defaults = c.define(define, site.Places) }
	return func(f *frame) value.Value {
		if s.body == nil {
			s.compile()
		}
		inner := s.m.enter(&s.body.frames, s.pos)
		// It cannot name self, but what it applies or asks is still on behalf of its caller's.
		inner.self, inner.run = f.self, f.run
		s.fill(inner.locals, f)
		for _, fill := range s.defaults {
			fill(inner)
		}
		v := s.body.value(inner)
		s.m.leave()
		return v
	}
}

// define compiles a define, and the defaults that a call needs which gives only some of its parameters.
func (c *compiler) define(define *bind.Define, given []int) (body *routine, defaults []func(*frame)) {
	c.inOwnFrame(func() {
		body = c.routine(define.Body)
		for _, param := range define.Params {
			if param.Default != nil && !slices.Contains(given, param.Slot) {
				v := c.expr(param.Default)
				defaults = append(defaults, func(inner *frame) { inner.locals[param.Slot] = v(inner) })
			}
		}
	})
	if !slices.ContainsFunc(define.Params, func(param bind.Param) bool { return param.Optional }) {
		body.given = len(define.Params)
	}
	return body, defaults
}

func (m *Machine) implementation(builtIn *bind.BuiltIn) Builtin {
	if builtIn.Call == nil {
		if provided := m.provided[builtIn.Name()]; provided != nil {
			return provided
		}
		return builtins[builtIn.Name()]
	}
	return func(m *Machine, c Call) value.Value { return m.callPlain(builtIn, c.Args, &c.Pos) }
}

// callPlain calls a built-in that needs no game, or one of the host's.
func (m *Machine) callPlain(builtIn *bind.BuiltIn, args []value.Value, pos *diag.Pos) value.Value {
	if builtIn.Hosted {
		m.allow(bind.Opaque, *pos)
		m.touched = true
	}
	for _, arg := range args {
		m.spendOnNumber(arg, pos)
	}
	v, err := builtIn.Call(m.Meter, args)
	if err != nil {
		m.Fail(*pos, err)
	}
	if builtIn.Hosted {
		m.Admit(v, *pos)
	} else if v.Kind() >= value.KindList {
		m.sized(v, *pos)
	}
	return v
}

type builtInCall struct {
	callSite
	builtIn *bind.BuiltIn
	do      Builtin
	count   int // of its parameters, up to the last that is given
	names   []string
	hasGaps bool // some of those are left out, or some arguments are for none of them
	used    bool
}

func (c *compiler) callBuiltin(n *bind.Node, site *bind.CallSite, args []operand, used bool) expr {
	s := &builtInCall{callSite: c.callSite(n, site, args), builtIn: builtInOf(n), names: site.Names, used: used}
	for _, arg := range s.args {
		s.count, s.hasGaps = max(s.count, arg.place+1), s.hasGaps || arg.place == bind.Open
	}
	s.do, s.hasGaps = c.m.implementation(s.builtIn), s.hasGaps || s.count != len(args)
	return s.run
}

func (s *builtInCall) run(f *frame) (v value.Value) {
	m := s.m
	top := m.top
	values := m.reserve(s.count)
	var named []luahook.Argument
	if s.hasGaps {
		named = s.fillAroundGaps(values, f)
	} else {
		s.fill(values, f)
	}
	if m.forbidden != 0 {
		m.allow(s.builtIn.Effects&anyEffect, *s.pos)
	}
	if s.builtIn.Call != nil {
		v = m.callPlain(s.builtIn, values, s.pos)
	} else {
		v = s.do(m, Call{values, named, *s.pos, !s.used, f, s.pos})
	}
	m.top = top
	return v
}

func (s *builtInCall) fillAroundGaps(values []value.Value, f *frame) (named []luahook.Argument) {
	clear(values)
	for i := range s.args {
		if arg := &s.args[i]; arg.place != bind.Open {
			values[arg.place] = arg.in(f)
		} else {
			named = append(slices.Grow(named, len(s.args)-i), luahook.Argument{Name: s.names[i], Value: arg.in(f)})
		}
	}
	return named
}

// specialForm compiles the built-ins that do not simply work out all of their arguments. Otherwise it returns nil.
func (c *compiler) specialForm(n *bind.Node) expr {
	builtIn := builtInOf(n)
	if builtIn == nil || builtIn.Hosted || len(n.Kids) == 0 {
		return nil
	}
	switch name, first := builtIn.Name(), n.Kids[0]; {
	case summaryOf(n) != "":
		start, with := c.m.summary(name, &first.Pos)
		return c.fold(first, start, with)
	case c.forOdds && isBuiltIn(first, "pool"):
		return c.poolSummary(n, name)
	case name == "say" || name == "ask":
		return c.onlyIfHeard(n)
	case name == "faces" || name == "modifiers":
		return c.working(first.Slot, name)
	case name == "chance" || name == "mean" || name == "odds":
		return c.question(n, name)
	case name == "why":
		return c.why(first)
	case name == "fails":
		return c.fails(n)
	case name == "can":
		return c.can(first)
	}
	return c.shortcut(n, builtIn)
}
