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

func builtInOf(n *bind.Node) *bind.BuiltIn {
	site, _ := n.Ref.(*bind.CallSite)
	if site == nil {
		return nil
	}
	builtIn, _ := site.Callee.(*bind.BuiltIn)
	return builtIn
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
	if define, ok := site.Callee.(*bind.Define); ok {
		if body := c.inlined(n, site, define); body != nil {
			c.inlining++
			defer func() { c.inlining-- }()
			return c.bare(body)
		}
	}
	if code := c.specialForm(n); code != nil {
		return code
	}
	return c.callWith(n, site, c.exprs(n.Kids), used)
}

// callWith compiles a call whose arguments are ordinary values.
func (c *compiler) callWith(n *bind.Node, site *bind.CallSite, args []expr, used bool) expr {
	switch callee := site.Callee.(type) {
	case *bind.Define:
		return c.callDefine(n, site, callee, args)
	case *bind.Sheet:
		return func(f *frame) value.Value {
			var name value.Value
			var given []value.Value
			for i, arg := range args {
				if place := site.Places[i]; place == bind.Open {
					name = value.Text(arg(f).Filled())
				} else {
					given = append(given, c.m.Rules.Stats[place].Value, arg(f))
				}
			}
			return c.m.Build(callee, name, given, n.Pos).Value
		}
	}
	return c.callBuiltin(n, site, args, used)
}

func (c *compiler) callDefine(n *bind.Node, site *bind.CallSite, define *bind.Define, args []expr) expr {
	m := c.m
	var body *routine
	var defaults []func(*frame)
	return func(f *frame) value.Value {
		if body == nil {
			body = c.routine(define.Body)
			for _, param := range define.Params {
				if param.Default != nil && !slices.Contains(site.Places, param.Slot) {
					v := c.expr(param.Default)
					defaults = append(defaults, func(inner *frame) { inner.locals[param.Slot] = v(inner) })
				}
			}
		}
		// It cannot name self, but what it applies or asks is still on behalf of its caller's.
		inner := m.enter(body.Locals, f.self, nil, &n.Pos)
		inner.run = f.run
		for i, arg := range args {
			inner.locals[site.Places[i]] = arg(f)
		}
		for _, fill := range defaults {
			fill(inner)
		}
		v := body.value(inner)
		m.leave(inner)
		return v
	}
}

func (m *Machine) implementation(builtIn *bind.BuiltIn) Builtin {
	if builtIn.Call == nil {
		if provided := m.provided[builtIn.Name()]; provided != nil {
			return provided
		}
		return builtins[builtIn.Name()]
	}
	return func(m *Machine, c Call) value.Value {
		m.touched = m.touched || builtIn.Hosted
		v, err := builtIn.Call(m.Meter, c.Args)
		if err != nil {
			m.Fail(c.Pos, err)
		}
		if v.Kind() >= value.KindList {
			m.sized(v, c.Pos)
		}
		return v
	}
}

func (c *compiler) callBuiltin(n *bind.Node, site *bind.CallSite, args []expr, used bool) expr {
	builtIn, _ := site.Callee.(*bind.BuiltIn)
	m, do, effects := c.m, c.m.implementation(builtIn), builtIn.Effects&anyEffect
	count := 0
	if len(site.Places) > 0 {
		count = slices.Max(site.Places) + 1
	}
	return func(f *frame) value.Value {
		top := m.top
		call := Call{Args: m.reserve(count), Pos: n.Pos, Unused: !used, frame: f}
		for i, arg := range args {
			if place := site.Places[i]; place != bind.Open {
				call.Args[place] = arg(f)
			} else {
				call.Named = append(call.Named, luahook.Argument{Name: site.Names[i], Value: arg(f)})
			}
		}
		if m.forbidden != 0 {
			m.allow(effects, n.Pos)
		}
		v := do(m, call)
		m.top = top
		return v
	}
}

// specialForm compiles the built-ins that do not simply work out all of their arguments. Otherwise it returns nil.
func (c *compiler) specialForm(n *bind.Node) expr {
	builtIn := builtInOf(n)
	if builtIn == nil || builtIn.Hosted || len(n.Kids) == 0 {
		return nil
	}
	switch name, first := builtIn.Name(), n.Kids[0]; {
	case first.Op == bind.Collect && len(n.Kids) == 1 && slices.Contains([]string{"sum", "count", "any", "all"}, name):
		return c.summary(name, first)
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

// A dynamicCall is a call whose arguments are only known as it is made: from Lua, from take, or from the host.
// It is compiled like any other, once for each list of argument names.
type dynamicCall struct {
	names []string
	code  expr
	args  []value.Value
}

func (c *compiler) callDynamic(cache *[]*dynamicCall, callee bind.Callee, call Call) value.Value {
	i := slices.IndexFunc(*cache, func(d *dynamicCall) bool { return d.fits(call) })
	if i < 0 {
		i, *cache = len(*cache), append(*cache, c.compileDynamic(callee, call))
	}
	// Every argument is read before the callee runs, so a call from inside it cannot disturb them.
	d := (*cache)[i]
	d.args = append(d.args[:0], call.Args...)
	for _, named := range call.Named {
		d.args = append(d.args, named.Value)
	}
	return d.code(call.frame)
}

func (d *dynamicCall) fits(call Call) bool {
	unnamed := len(call.Args)
	return len(d.names) == unnamed+len(call.Named) && (unnamed == 0 || d.names[unnamed-1] == "") &&
		slices.EqualFunc(d.names[unnamed:], call.Named, func(name string, arg luahook.Argument) bool { return name == arg.Name })
}

func (c *compiler) compileDynamic(callee bind.Callee, call Call) *dynamicCall {
	d := &dynamicCall{names: make([]string, len(call.Args))}
	for _, named := range call.Named {
		d.names = append(d.names, named.Name)
	}
	site := &bind.CallSite{Callee: callee, Names: d.names}
	if _, fault := c.m.Rules.Match(site); fault != nil {
		c.m.Fail(call.Pos, fault)
	}
	args := make([]expr, len(d.names))
	for i := range args {
		args[i] = func(*frame) value.Value { return d.args[i] }
	}
	n := &bind.Node{Op: bind.Call, Ref: site, Pos: call.Pos}
	if action, ok := callee.(*bind.Action); ok {
		d.code = c.callActionWith(n, site, action, args, wholeRecord)
	} else {
		d.code = c.callWith(n, site, args, true)
	}
	return d
}

// CallByName calls an action, define, unit or ordinary built-in for the host.
func (m *Machine) CallByName(callee bind.Callee, call Call) value.Value {
	var cache []*dynamicCall
	call.frame = m.enter(0, nil, nil, &call.Pos)
	v := m.code.callDynamic(&cache, callee, call)
	m.leave(call.frame)
	return v
}

// Prepare compiles typed code. The locals that a run returns are good until the machine next runs anything.
func (m *Machine) Prepare(code *bind.Code, variables []value.Value) func() (result value.Value, locals []value.Value) {
	live := &liveness{typed: true}
	live.after.Add(code.Result)
	body := m.code.statement(code.Body, live)
	return func() (value.Value, []value.Value) {
		f := m.enter(code.Locals, nil, nil, &code.Body.Pos)
		copy(f.locals, variables)
		body(f)
		m.leave(f)
		return f.locals[code.Result], f.locals
	}
}
