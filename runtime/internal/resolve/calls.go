package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
	"github.com/cowl-lang/cowl/runtime/internal/model"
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

// Builtins has the code of built-ins, by ID.
type Builtins [model.BuiltInCount]Builtin

// These are filled in by init, since they lead back to the compiler that looks them up.
var (
	builtins Builtins
	// specialForms compile the built-ins that need their arguments as written.
	specialForms [model.BuiltInCount]func(*compiler, *model.Node) expr
)

func init() {
	builtins = Builtins{
		model.FnPool:       pool,
		model.FnRoll:       roll,
		model.FnPick:       pick,
		model.FnDraw:       draw,
		model.FnShuffle:    shuffle,
		model.FnCard:       cardNamed,
		model.FnKeys:       keys,
		model.FnFixDice:    fixDice,
		model.FnFixCards:   fixCards,
		model.FnHas:        has,
		model.FnLevel:      level,
		model.FnHeld:       held,
		model.FnTraits:     traits,
		model.FnUnits:      units,
		model.FnIs:         is,
		model.FnSpend:      spend,
		model.FnApply:      apply,
		model.FnRemove:     remove,
		model.FnActivate:   switchTo(true),
		model.FnDeactivate: switchTo(false),
		model.FnSummon:     summon,
		model.FnDismiss:    dismiss,
		model.FnBecome:     become,
		model.FnRevert:     revert,
		model.FnAsk:        ask,
		model.FnSay:        say,
		model.FnStop:       stop,
		model.FnRedo:       redo,
		model.FnMoves:      moves,
		model.FnTake:       take,
		model.FnAgain:      again,
		model.FnThisMove:   thisMove,
		model.FnFire:       fire,
		model.FnFoes:       foes,
		model.FnAllies:     allies,
	}
	specialForms = [model.BuiltInCount]func(*compiler, *model.Node) expr{
		model.FnFaces:     (*compiler).working,
		model.FnModifiers: (*compiler).working,
		model.FnChance:    (*compiler).question,
		model.FnMean:      (*compiler).question,
		model.FnOdds:      (*compiler).question,
		model.FnFails:     (*compiler).fails,
		model.FnWhy:       func(c *compiler, n *model.Node) expr { return c.why(n.Kids[0]) },
		model.FnCan:       func(c *compiler, n *model.Node) expr { return c.can(n.Kids[0]) },
	}
}

func hasNames(call *model.Node) bool {
	site := call.Site()
	return slices.ContainsFunc(site.Names, func(name string) bool { return name != "" })
}

func callsBuiltIn(n *model.Node, id model.BuiltInID) (calls bool) {
	n.Walk(func(inner *model.Node) { calls = calls || inner.Calls(id) })
	return calls
}

func (c *compiler) call(n *model.Node, used bool) expr {
	site := n.Site()
	if action, ok := site.Callee.(*model.Action); ok {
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
func (c *compiler) callWith(n *model.Node, site *model.CallSite, args []operand, used bool) expr {
	switch callee := site.Callee.(type) {
	case *model.Define:
		return c.callDefine(n, site, callee, args)
	case *model.Sheet:
		return func(f *frame) value.Value {
			var name value.Value
			var given []value.Value
			for i := range args {
				if arg, place := &args[i], site.Places[i]; place == model.Open {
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

func (c *compiler) callSite(n *model.Node, site *model.CallSite, args []operand) callSite {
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
func (c *compiler) callDefine(n *model.Node, site *model.CallSite, define *model.Define, args []operand) expr {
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
func (c *compiler) define(define *model.Define, given []int) (body *routine, defaults []func(*frame)) {
	c.inOwnFrame(func() {
		body = c.routine(define.Body)
		for _, param := range define.Params {
			if param.Default != nil && !slices.Contains(given, param.Slot) {
				v := c.expr(param.Default)
				defaults = append(defaults, func(inner *frame) { inner.locals[param.Slot] = v(inner) })
			}
		}
	})
	if !slices.ContainsFunc(define.Params, func(param model.Param) bool { return param.Optional }) {
		body.given = len(define.Params)
	}
	return body, defaults
}

func (m *Machine) implementation(builtIn *model.BuiltIn) Builtin {
	if builtIn.Call == nil {
		if provided := m.provided[builtIn.ID]; provided != nil {
			return provided
		}
		return builtins[builtIn.ID]
	}
	return func(m *Machine, c Call) value.Value { return m.callPlain(builtIn, c.Args, &c.Pos) }
}

// callPlain calls a built-in that needs no game, or one of the host's.
func (m *Machine) callPlain(builtIn *model.BuiltIn, args []value.Value, pos *diag.Pos) value.Value {
	if builtIn.IsHosted() {
		m.allow(model.Opaque, *pos)
		m.touched = true
	}
	for _, arg := range args {
		m.spendOnNumber(arg, pos)
	}
	v, err := builtIn.Call(m.Meter, args)
	if err != nil {
		m.Fail(*pos, err)
	}
	if builtIn.IsHosted() {
		m.Admit(v, *pos)
	} else if v.Kind() >= value.KindList {
		m.sized(v, *pos)
	}
	return v
}

type builtInCall struct {
	callSite
	builtIn *model.BuiltIn
	do      Builtin
	count   int // of its parameters, up to the last that is given
	names   []string
	hasGaps bool // some of those are left out, or some arguments are for none of them
	used    bool
}

func (c *compiler) callBuiltin(n *model.Node, site *model.CallSite, args []operand, used bool) expr {
	s := &builtInCall{callSite: c.callSite(n, site, args), builtIn: n.BuiltIn(), names: site.Names, used: used}
	for _, arg := range s.args {
		s.count, s.hasGaps = max(s.count, arg.place+1), s.hasGaps || arg.place == model.Open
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
		if arg := &s.args[i]; arg.place != model.Open {
			values[arg.place] = arg.in(f)
		} else {
			named = append(slices.Grow(named, len(s.args)-i), luahook.Argument{Name: s.names[i], Value: arg.in(f)})
		}
	}
	return named
}

// specialForm compiles the built-ins that do not simply work out all of their arguments. Otherwise it returns nil.
func (c *compiler) specialForm(n *model.Node) expr {
	builtIn := n.BuiltIn()
	if builtIn == nil || builtIn.IsHosted() || len(n.Kids) == 0 {
		return nil
	}
	switch id, first := builtIn.ID, n.Kids[0]; {
	case isSummary(n):
		start, with := c.m.summary(id, &first.Pos)
		return c.fold(first, start, with)
	case c.forOdds && first.Calls(model.FnPool):
		return c.poolSummary(n, id)
	case id == model.FnSay || id == model.FnAsk:
		return c.onlyIfHeard(n)
	case specialForms[id] != nil:
		return specialForms[id](c, n)
	}
	return c.shortcut(n, builtIn)
}
