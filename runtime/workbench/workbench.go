// Package workbench answers a game designer's questions: what a thing does and costs ([Card], [PriceList]), whether a
// trait works ([Try]), what it is worth ([Appraise]), which builds win most ([Minmax]), what a change of rules does
// ([Diff]), and how an answer moves with a number ([Sweep]). It returns data, and uses no terminal or disk.
//
// Errors are as in package runtime. Nothing here changes a game that it is given.
package workbench

import (
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/bridge"
)

// engine runs the syntax trees that this package builds. A name in a tree needs no quoting, whatever it holds.
var engine = bridge.Runtime.(bridge.Funcs[runtime.Ruleset, runtime.Game, runtime.Trace, runtime.Simulation])

func nameNode(text string) *lang.Name { return &lang.Name{Text: text} }

// assignment returns name = v.
func assignment(name string, v value.Value) *lang.Value {
	return &lang.Value{Name: nameNode(name), Value: expressionOf(v)}
}

// expressionOf returns an expression that gives v. A unit, stat or other thing is named, since it belongs to one game.
func expressionOf(v value.Value) lang.Expr {
	if v.Kind() == value.KindThing {
		return nameNode(v.String())
	}
	items, isList := v.AsList()
	if !isList {
		return &lang.Literal{Value: v}
	}
	list := new(lang.List)
	for _, item := range items {
		list.Items = append(list.Items, expressionOf(item))
	}
	return list
}
