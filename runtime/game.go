package runtime

import (
	"context"
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bind"
	"github.com/cowl-lang/cowl/runtime/internal/fight"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/stdlib/card"
)

// Options say how a game is played. The zero value plays by itself, from seed 0, and keeps no trace.
type Options struct {
	Seed uint64
	// Trace keeps an account of what happens, what the rules say included, in each [Result].
	Trace bool
	// Undo keeps what [Game.Undo] needs, which takes memory for each change.
	Undo bool
	// Dice rolls in place of the generator: a face from low to high. Cards still come from the generator.
	Dice func(low, high int64) (int64, error)
	// Ask answers the rules' choices. To leave one to the rules, return its Default. An error undoes the evaluation.
	Ask func(Question) (value.Value, error)
}

// A Question is a choice that the rules offer.
type Question struct {
	Text    string
	Default value.Value
	Choices []value.Value // empty if the rules list none
	Who     string        // the unit whose choice it is; "" for the GM's
	Side    string        // that unit's side, in a fight
	Secret  bool
	// SoFar is what has happened in this call up to now, with [Options.Trace]. Steps that are not finished may lack values.
	SoFar Trace
}

// A Game is one table's state: its units, decks, variables, dice and any fight. It belongs to one goroutine.
// A call that fails leaves it as it was.
type Game struct {
	options Options
	position
	history []checkpoint
}

// A position is a game's state but for what the journal and the generator hold. Its slices are never changed in place.
type position struct {
	base, rules *Ruleset // as loaded, and with what has been declared since
	declared    []string // the text of each input's declarations
	loop        *fight.Loop
	names       []string // of the variables
	values      []value.Value
	ended       *Status // how the last fight stood when it was decided
}

type checkpoint struct {
	position
	mark   int
	chance resolve.ChanceState
}

// NewGame starts a game.
func (r *Ruleset) NewGame(options Options) *Game {
	if roll := options.Dice; roll != nil {
		options.Dice = func(low, high int64) (_ int64, err error) {
			defer blameHost(&err)
			return roll(low, high)
		}
	}
	g := &Game{options: options}
	chance := &resolve.Chance{Dice: options.Dice}
	chance.Seed(options.Seed)
	g.base, g.rules, g.loop = r, r, g.newLoop(r, chance)
	return g
}

func (g *Game) newLoop(rules *Ruleset, chance *resolve.Chance) *fight.Loop {
	loop := fight.New(rules.bound, chance)
	if g.loop != nil {
		loop.TailorAfter = g.loop.TailorAfter
	}
	loop.Ending = func() {
		if loop.Explorer == nil {
			g.ended = statusOf(loop)
		}
	}
	if ask := g.options.Ask; ask != nil {
		loop.Ask = func(q resolve.Question) (_ value.Value, err error) {
			question := Question{Text: q.Text, Default: q.Default, Choices: slices.Clone(q.Choices), Secret: q.Secret}
			if loop.Trace != nil {
				question.SoFar = traceOf(loop.Trace.Root.Children)
			}
			if q.Who != nil {
				question.Who, question.Side = q.Who.Name(), q.Who.Side()
			}
			defer loop.Meter.RestartClock() // a person may take their time
			defer blameHost(&err)
			return ask(question)
		}
	}
	return loop
}

// Rules returns the game's rules, with whatever has been declared in it.
func (g *Game) Rules() *Ruleset { return g.rules }

// Declared returns the text of the declarations that have been evaluated, one item for each input that had any.
func (g *Game) Declared() []string { return slices.Clone(g.declared) }

// Variables returns the values that evaluated code has named.
func (g *Game) Variables() map[string]value.Value {
	variables := make(map[string]value.Value, len(g.names))
	for i, name := range g.names {
		variables[name] = g.values[i]
	}
	return variables
}

// Seed restarts the generator.
func (g *Game) Seed(seed uint64) { g.loop.Chance.Seed(seed) }

// FixDice scripts the next faces. After those, chance takes over.
func (g *Game) FixDice(faces ...int64) { g.loop.Chance.FixDice(faces...) }

// FixCards scripts the next cards, named like "QH" or "joker". After those, chance takes over.
func (g *Game) FixCards(names ...string) error {
	cards := make([]card.Card, len(names))
	for i, name := range names {
		var err error
		if cards[i], err = card.Parse(name); err != nil {
			return err
		}
	}
	g.loop.Chance.FixCards(cards...)
	return nil
}

// Scripted returns the scripted faces and cards that have not been used.
func (g *Game) Scripted() (faces []int64, cards []string) {
	faces, waiting := g.loop.Chance.Waiting()
	for _, scripted := range waiting {
		cards = append(cards, scripted.Code())
	}
	return slices.Clone(faces), cards
}

// ClearScript forgets the scripted faces and cards that have not been used.
func (g *Game) ClearScript() { g.loop.Chance.ClearScript() }

// Rolled reports whether the generator has been used since it was seeded.
func (g *Game) Rolled() bool { return g.loop.Chance.Rolled() }

func (g *Game) checkpoint() checkpoint {
	return checkpoint{g.position, g.loop.Mark(), g.loop.Chance.ChanceState}
}

func (g *Game) goBack(to checkpoint) {
	g.position = to.position
	g.loop.Rollback(to.mark)
	g.loop.Chance.ChanceState = to.chance
}

// Undo takes back the last call that changed the game, dice and declarations too, and reports whether there was one.
// It needs [Options.Undo].
func (g *Game) Undo() bool {
	last := len(g.history) - 1
	if last >= 0 {
		g.goBack(g.history[last])
		g.history = g.history[:last]
	}
	return last >= 0
}

// UndoDepth returns how many calls [Game.Undo] could take back. A call that changed nothing is not among them.
func (g *Game) UndoDepth() int { return len(g.history) }

// atomically makes change one step: all of it happens or none, and one Undo takes it back.
func (g *Game) atomically(change func() error) (err error) {
	before := g.checkpoint()
	defer func() {
		switch {
		case err != nil:
			g.goBack(before)
		case !g.options.Undo:
			g.loop.Forget(0)
		case g.loop != before.loop || g.loop.Mark() != before.mark || !g.loop.Chance.SameAs(before.chance) ||
			!slices.EqualFunc(g.values, before.values, value.Identical):
			g.history = append(g.history, before)
		}
	}()
	defer contain(&err)
	return change()
}

func (g *Game) evaluate(ctx context.Context, do func()) (err error) {
	defer contain(&err)
	return g.loop.Evaluate(ctx, do)
}

// imagine evaluates, and then puts the game back as it was.
func (g *Game) imagine(ctx context.Context, do func()) error {
	defer g.goBack(g.checkpoint())
	return g.evaluate(ctx, do)
}

// play evaluates, keeping a trace if asked to.
func (g *Game) play(ctx context.Context, traced bool, do func()) (Trace, error) {
	if !traced {
		return nil, g.evaluate(ctx, do)
	}
	recorder := g.loop.NewRecorder()
	g.loop.Trace = recorder
	err := g.evaluate(ctx, do)
	g.loop.Trace = nil
	return traceOf(recorder.Root.Children), err
}

// step is play as one step of the game.
func (g *Game) step(ctx context.Context, do func() value.Value) (result Result, err error) {
	err = g.atomically(func() (err error) {
		result.Trace, err = g.play(ctx, g.options.Trace, func() { result.Value = do() })
		return err
	})
	result.HasValue = !result.Value.IsNone()
	return result, err
}

// A Result is what came of an evaluation.
type Result struct {
	Value value.Value
	// HasValue is false if the code ended with a declaration, an effect, or a call that gives nothing.
	HasValue bool
	Trace    Trace     // empty without [Options.Trace]
	Warnings diag.List // about what the code declared
}

// inputName is what messages call evaluated code.
const inputName = "input"

func split(items []lang.Item) (declarations, statements []lang.Item) {
	for _, item := range items {
		if bind.IsDeclaration(item) {
			declarations = append(declarations, item)
		} else {
			statements = append(statements, item)
		}
	}
	return declarations, statements
}

// Eval runs code: declarations, which become a new top layer of the game's rules, and then statements.
// Its variables last for later calls, and a declaration replaces an earlier one of that name that was evaluated.
// A test among them is run at once, in a game of its own, and the evaluation fails if that does.
func (g *Game) Eval(ctx context.Context, code string) (result Result, err error) {
	err = g.atomically(func() error {
		bound, warnings, err := g.compile(ctx, code)
		if err != nil {
			return err
		}
		result.Warnings = warnings
		result.Trace, err = g.play(ctx, g.options.Trace, func() {
			var locals []value.Value
			result.Value, locals = g.loop.Prepare(bound, g.values)()
			g.keepVariables(bound, locals)
		})
		result.HasValue = bound.HasValue && (!result.Value.IsNone() || !bound.EndsInDeed)
		return err
	})
	if err != nil {
		return Result{}, err
	}
	return result, nil
}

// compile applies the declarations of code to the game, and binds its statements.
func (g *Game) compile(ctx context.Context, code string) (bound *bind.Code, warnings diag.List, err error) {
	items, faults := parse(inputName, code, g.rules.stack.Limits)
	if len(faults) > 0 {
		return nil, nil, faults.Sorted()
	}
	declarations, statements := split(items)
	if len(declarations) > 0 {
		if warnings, err = g.declare(ctx, declarations); err != nil {
			return nil, nil, err
		}
	}
	if bound, faults = g.rules.bindCode(ctx, statements, g.names, false); faults.Failed() {
		return nil, nil, faults.Sorted()
	}
	return bound, warnings, nil
}

func (g *Game) keepVariables(code *bind.Code, locals []value.Value) {
	g.names, g.values = nil, nil
	for slot, name := range code.Variables {
		if name != "" {
			g.names, g.values = append(g.names, name), append(g.values, locals[slot])
		}
	}
}

// Call calls an action, a define, a unit's sheet or an ordinary built-in. Named arguments pin an action's steps.
// A text may name a unit. A value that holds one is refused by another game, and by this one once its rules have changed
// or it has been restored.
func (g *Game) Call(ctx context.Context, name string, args []value.Value, named map[string]value.Value) (Result, error) {
	callee, fault := g.rules.bound.Callee(&lang.Name{Text: name})
	if builtIn, ok := callee.(*bind.BuiltIn); ok && !builtIn.TakesValues() {
		fault = diag.New(diag.Pos{}, diag.Misplaced, "%s can be used only in code", name)
	}
	if fault != nil {
		return Result{}, fault
	}
	call := resolve.Call{Args: args}
	for _, name := range slices.Sorted(maps.Keys(named)) {
		call.Named = append(call.Named, luahook.Argument{Name: name, Value: named[name]})
	}
	return g.step(ctx, func() value.Value { return g.loop.CallByName(callee, call) })
}
