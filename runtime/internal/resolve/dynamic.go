package resolve

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A dynamicCall is a call whose arguments are only known as it is made: from Lua, or from the host.
// It is compiled like any other, once for each list of argument names.
type dynamicCall struct {
	names []string
	args  []value.Value
	code  eval.Expr
}

func (d *dynamicCall) fits(args []value.Value, named []luahook.Argument) bool {
	unnamed := len(args)
	return len(d.names) == unnamed+len(named) && (unnamed == 0 || d.names[unnamed-1] == "") &&
		slices.EqualFunc(d.names[unnamed:], named, func(name string, arg luahook.Argument) bool { return name == arg.Name })
}

// run makes the call. Every argument is read before the callee runs, so a call from inside it cannot disturb them.
func (d *dynamicCall) run(caller *eval.Frame, args []value.Value, named []luahook.Argument) value.Value {
	copy(d.args, args)
	for i, arg := range named {
		d.args[len(args)+i] = arg.Value
	}
	return d.code(caller)
}

func (r *Resolver) compileDynamic(c *eval.Compiler, site model.CallSite, unnamed int, named []luahook.Argument) *dynamicCall {
	d := &dynamicCall{names: make([]string, unnamed), args: make([]value.Value, unnamed+len(named))}
	for _, arg := range named {
		d.names = append(d.names, arg.Name)
	}
	site.Names = d.names
	if _, fault := r.Rules.Match(&site); fault != nil {
		r.Fail(diag.Pos{}, fault)
	}
	operands := make([]eval.Operand, len(d.args))
	for i := range operands {
		operands[i] = eval.OperandAt(&d.args[i])
	}
	d.code = c.CallWith(&model.Node{Op: model.Call, Ref: &site}, operands, true)
	return d
}

// Call calls an action, a define, a sheet or an ordinary built-in for the host.
func (r *Resolver) Call(callee model.Callee, args []value.Value, named []luahook.Argument) value.Value {
	for _, arg := range args {
		r.admit(arg, diag.Pos{})
	}
	for _, arg := range named {
		r.admit(arg.Value, diag.Pos{})
	}
	call := r.compileDynamic(r.Compiler, model.CallSite{Callee: callee}, len(args), named)
	v := call.run(r.Enter(0, &diag.Pos{}), args, named)
	r.Leave()
	return v
}
