// Package dealing has the built-ins that take something out of several: a card from a deck, a row from a table, items from a list.
package dealing

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// Install gives a thread those built-ins.
func Install(t *eval.Thread) {
	provide := func(id model.BuiltInID, builtin func(*eval.Thread, eval.Call) value.Value) {
		t.Builtins[id] = func(c eval.Call) value.Value { return builtin(t, c) }
	}
	provide(model.FnPick, pick)
	provide(model.FnDraw, draw)
	provide(model.FnShuffle, shuffle)
	provide(model.FnCard, cardNamed)
	provide(model.FnFixCards, fixCards)
}
