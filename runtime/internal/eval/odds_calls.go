package eval

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// CallAsPart has the odds work out a call once for each set of arguments and state. Two callees must be equal only if they
// run the same code.
func (t *Thread) CallAsPart(callee any, args []value.Value, run func() value.Value) value.Value {
	inputs := func() value.Value { return value.List(value.List(args...), t.surroundings()) }
	return t.Explorer.Call(callee, inputs, func() value.Value {
		// Rules that call themselves until a roll stops them have unlikely paths of any length.
		const unlikely, framesPerCall, deepest = 0.01, 4, 10_000
		limits := &t.Meter.Limits
		if t.Explorer.Reach() < unlikely && limits.CallDepth < deepest && t.depth+framesPerCall > limits.CallDepth {
			defer func(usual int) { limits.CallDepth = usual }(limits.CallDepth)
			limits.CallDepth += framesPerCall
		}
		return run()
	})
}

// surroundings returns what a call can learn from the calls around it.
func (t *Thread) surroundings() value.Value {
	seen := []value.Value{value.Int(int64(t.Forbidden)), value.Bool(t.IsBusy())}
	for _, hook := range t.running {
		seen = append(seen, value.Int(int64(hook.Order)), hook.Holder.OrNone(), hook.Held.OrNone())
	}
	if !t.Fighting() {
		seen = append(seen, value.List(t.Scene()...), t.FirstAttacker().OrNone())
	}
	return value.List(seen...)
}

// callDefineAsPart calls a define whose frame has its arguments.
func callDefineAsPart(t *Thread, d *define, f *Frame) value.Value {
	args := append([]value.Value{Call{Frame: f}.Source().OrNone(), value.Bool(f.isReaction)}, f.Locals[:len(d.Params)]...)
	return t.CallAsPart(d, args, func() value.Value { return d.body(f) })
}

func mayRoll(n *model.Node) bool { return n.Effects&model.MayRoll != 0 }

// readsOnlyItsFrame reports whether an expression depends on nothing but the state and the variables that it names.
func readsOnlyItsFrame(n *model.Node) bool {
	isPlain := true
	n.Walk(func(inner *model.Node) {
		builtIn := inner.BuiltIn()
		needsGame := builtIn != nil && builtIn.Call == nil && !inner.Calls(model.FnPool, model.FnPick)
		isLowered := inner.Op.IsLowered() && inner.Op != model.Load
		isPlain = isPlain && !needsGame && !isLowered && !isRuleCall(inner) && inner.Op != model.Lua && inner.Op != model.Subtotal
	})
	return isPlain
}

// remembered makes a part of such an expression, which is worked out once for each set of those.
func remembered(t *Thread, n *model.Node, code Expr) Expr {
	locals, steps := slices.Collect(model.Reads(n, model.Local).All()), slices.Collect(model.Reads(n, model.StepValue).All())
	return func(f *Frame) value.Value {
		inputs := func() value.Value {
			read := []value.Value{f.Self.OrNone(), f.This.OrNone(), t.surroundings()}
			for _, slot := range locals {
				read = append(read, f.Locals[slot])
			}
			for _, slot := range steps {
				read = append(read, f.Steps[slot])
			}
			return value.List(read...)
		}
		return t.Explorer.Call(n, inputs, func() value.Value { return code(f) })
	}
}
