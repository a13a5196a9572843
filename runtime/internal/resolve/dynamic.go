package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A dynamicCall is a call whose arguments are only known as it is made: from Lua, from take, or from the host.
// It is compiled like any other, once for each list of argument names.
type dynamicCall struct {
	names []string
	code  expr
	args  []value.Value
}

func (c *compiler) callDynamic(cache *[]*dynamicCall, callee model.Callee, call Call) value.Value {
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

func (c *compiler) compileDynamic(callee model.Callee, call Call) *dynamicCall {
	d := &dynamicCall{names: make([]string, len(call.Args))}
	for _, named := range call.Named {
		d.names = append(d.names, named.Name)
	}
	site := &model.CallSite{Callee: callee, Names: d.names}
	if _, fault := c.m.Rules.Match(site); fault != nil {
		c.m.Fail(call.Pos, fault)
	}
	args := make([]operand, len(d.names))
	for i := range args {
		args[i].code = func(*frame) value.Value { return d.args[i] }
	}
	n := &model.Node{Op: model.Call, Ref: site, Pos: call.Pos}
	if action, ok := callee.(*model.Action); ok {
		d.code = c.callActionWith(n, site, action, args, wholeRecord)
	} else {
		d.code = c.callWith(n, site, args, true)
	}
	return d
}

// CallByName calls an action, define, unit or ordinary built-in for the host.
func (m *Machine) CallByName(callee model.Callee, call Call) value.Value {
	for _, arg := range call.Args {
		m.Admit(arg, call.Pos)
	}
	for _, arg := range call.Named {
		m.Admit(arg.Value, call.Pos)
	}
	var cache []*dynamicCall
	call.frame = m.nest(&call.Pos)
	v := m.code.callDynamic(&cache, callee, call)
	m.leave()
	return v
}

// Prepare compiles typed code. The locals that a run returns are good until the machine next runs anything.
func (m *Machine) Prepare(code *model.Code, variables []value.Value) func() (result value.Value, locals []value.Value) {
	live := &liveness{typed: true}
	live.after.Add(code.Result)
	body, own := m.code.statement(code.Body, live), &frames{locals: code.Locals}
	return func() (value.Value, []value.Value) {
		f := m.enter(own, &code.Body.Pos)
		copy(f.locals, variables)
		body(f)
		m.leave()
		return f.locals[code.Result], f.locals
	}
}
