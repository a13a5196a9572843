// Package bridge lets the workbench work on rules and games through syntax trees and bound rules. Package runtime supplies the
// functions, and so need not export them. None of this is promised to hosts.
package bridge

import (
	"context"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/fight"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/search"
)

// Funcs are the functions. The type parameters stand for runtime's types, which this package cannot import.
type Funcs[Ruleset, Game, Trace, Simulation any] struct {
	// Body returns the items of a declaration, after patches and extends. The caller must not change them.
	Body func(rules *Ruleset, noun, name string) []lang.Item
	// Bound returns the rules as they are bound.
	Bound func(rules *Ruleset) *model.Rules
	// Look reads a game through its resolver, and then puts it back as it was.
	Look func(ctx context.Context, game *Game, look func(*resolve.Resolver)) error
	// Watch has a new game tell a watcher of every rule that it follows, until its rules change.
	Watch func(game *Game, watcher eval.Watcher)
	// Abandoned returns what led up to the fault of a call that has just failed, in a game that keeps a trace.
	Abandoned func(game *Game) Trace
	// Spar simulates fights on one core, in a new game that is used for nothing else.
	Spar func(ctx context.Context, game *Game, sides []string, fights int, seed uint64) (Simulation, error)
	// Search finds a plan, on one core. A fault in the rules is a TrialError.
	Search func(ctx context.Context, game *Game, sides []string, options search.Options) (*search.Plan, error)
	// Follow has a game follow a plan whenever it spars. Call it before Spar.
	Follow func(game *Game, plan *search.Plan)
	// WithLayer returns the rules with some declarations on top, as if they had been typed.
	WithLayer func(ctx context.Context, rules *Ruleset, declarations []lang.Item) (*Ruleset, error)
	// EvalInCopy makes one declaration, or runs one statement, in a copy of a game, and returns the copy.
	EvalInCopy func(ctx context.Context, game *Game, item lang.Item) (*Game, error)
	// Eval runs statements in a game of the workbench's own. It does not take back a failure.
	Eval func(ctx context.Context, game *Game, statements ...lang.Item) (value.Value, error)
	// ParseList reads a list that has no brackets, within the rules' limits.
	ParseList func(rules *Ruleset, text string) (lang.Expr, error)
	// NewFighter returns a Fighter, for one goroutine.
	NewFighter func(rules *Ruleset) Fighter
}

// A Fighter plays one fight between two sides, as a new game with that seed would, for no more than mostRounds.
// A fault in it is a TrialError.
type Fighter func(ctx context.Context, sides [2]string, seed uint64, mostRounds int) (fight.Outcome, error)

// Runtime holds a Funcs[runtime.Ruleset, runtime.Game, runtime.Trace, runtime.Simulation] once package runtime is initialized.
var Runtime any
