package workbench

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
)

// A boutResult is how one fight went.
type boutResult struct {
	turns    int
	steps    []runtime.Trace // only if it was not counted
	status   *runtime.Status
	fault    *diag.Diagnostic
	warnings diag.List
}

// A referee plays one fight.
type referee struct {
	boutResult
	*bout
	plan *tryPlan
	game *runtime.Game
	// random makes the choices of an improvised bout, apart from the game's dice.
	random *rand.Rand
	// takesDefaults is set while a step is taken again, after a random answer has had it refused.
	takesDefaults bool
}

// play fights the bout of a seed. It counts the rules that apply or, with no counts, keeps a trace.
func (p *tryPlan) play(ctx context.Context, seed uint64, counts *ruleCounts) boutResult {
	r := &referee{bout: p.boutOf(seed), plan: p, random: rand.New(rand.NewPCG(seed, seed))}
	options := runtime.Options{Seed: seed, Trace: counts == nil}
	if r.isImprovised {
		options.Ask = r.answer
	}
	r.game = p.rules.NewGame(options)
	if counts != nil {
		engine.Watch(r.game, counts)
	}
	if err := r.fight(ctx); err != nil {
		r.fault = diag.All(err)[0]
		r.status = nil
	}
	return r.boutResult
}

func (r *referee) fight(ctx context.Context) error {
	err := r.step(ctx, func() (runtime.Result, error) { return r.game.Begin(ctx, r.scene) })
	if err == nil && !r.build.isApplied {
		err = r.checkPrice(ctx)
	}
	for err == nil && !r.status.Over && r.status.Round <= mostTryRounds {
		r.turns++
		if r.isImprovised && r.status.Next != "" && r.random.IntN(2) == 0 {
			err = r.improvise(ctx, r.status.Next)
		} else {
			err = r.step(ctx, func() (runtime.Result, error) { return r.game.Advance(ctx) })
		}
	}
	return err
}

// checkPrice works out the price of the build, which no fight would.
func (r *referee) checkPrice(ctx context.Context) error {
	return engine.Look(ctx, r.game, func(game *resolve.Resolver) {
		game.Stats.Price(boughtCopy(unitNamed(game, r.sheets[0]), r.build.trait))
	})
}

// step takes one step of the game, and notes how the fight then stands.
func (r *referee) step(ctx context.Context, take func() (runtime.Result, error)) error {
	result, err := take()
	if isRefusal(err) && r.isImprovised {
		r.takesDefaults = true
		result, err = take()
		r.takesDefaults = false
	}
	return r.note(ctx, result, err)
}

func (r *referee) note(ctx context.Context, result runtime.Result, err error) error {
	if err != nil {
		result.Trace = engine.Abandoned(r.game)
	}
	if len(result.Trace) > 0 {
		r.steps = append(r.steps, result.Trace)
	}
	r.warnings = append(r.warnings, result.Warnings...)
	if err != nil {
		return err
	}
	r.status, err = r.game.Status(ctx)
	return err
}

func isRefusal(err error) bool { return err != nil && diag.All(err)[0].Code == diag.Refused }

// answer gives a holder's yes or no, or pick from a list, at random half of the time.
func (r *referee) answer(q runtime.Question) (value.Value, error) {
	choices := q.Choices
	if len(choices) == 0 && q.Default.Kind() == value.KindBool {
		choices = []value.Value{value.Bool(false), value.Bool(true)}
	}
	isOpen := len(choices) > 0 && q.Default.Kind() != value.KindList && slices.Contains(r.holders, q.Who)
	if !isOpen || r.takesDefaults || r.random.IntN(2) == 0 {
		return q.Default, nil
	}
	return choices[r.random.IntN(len(choices))], nil
}

// improvise plays a unit's turn by hand: it does something that the trait is about, or else leaves the turn to the rules.
func (r *referee) improvise(ctx context.Context, unit string) error {
	err := r.step(ctx, func() (runtime.Result, error) { return r.game.StartTurn(ctx) })
	if err != nil || r.status.Turn == "" {
		return err
	}
	deeds, err := r.deeds(ctx, unit)
	if err != nil {
		return err
	}
	isDone := false
	if len(deeds) > 0 {
		// A player who is refused just does something else.
		result, refusal := deeds[r.random.IntN(len(deeds))]()
		isDone = !isRefusal(refusal)
		if isDone {
			err = r.note(ctx, result, refusal)
		}
	}
	if !isDone {
		err = r.step(ctx, func() (runtime.Result, error) { return r.game.AutoPlay(ctx) })
	}
	if err != nil || r.status.Turn == "" || r.status.Over {
		return err
	}
	return r.step(ctx, func() (runtime.Result, error) { return r.game.Advance(ctx) })
}

// A deed is something that a player could do on a turn.
type deed func() (runtime.Result, error)

// deeds returns what the unit whose turn it is could do to bring the trait into play.
func (r *referee) deeds(ctx context.Context, unit string) ([]deed, error) {
	moves, err := r.game.Moves(ctx)
	if err != nil {
		return nil, err
	}
	isHolder := slices.Contains(r.holders, unit)
	var deeds []deed
	for _, move := range moves {
		if r.plan.isAbout(move, isHolder, slices.Contains(r.holders, move.Target)) {
			deeds = append(deeds, func() (runtime.Result, error) { return r.game.Take(ctx, move) })
		}
	}
	if !isHolder {
		return deeds, nil
	}
	call := func(name string, args ...value.Value) {
		deeds = append(deeds, func() (runtime.Result, error) { return r.game.Call(ctx, name, args, nil) })
	}
	err = engine.Look(ctx, r.game, func(game *resolve.Resolver) {
		actor := game.Fight.Turn.Value
		holder := game.Units.AsUnit(actor, diag.Pos{})
		foes, _ := game.Units.Foes(holder).AsList()
		if game.Stats.IsOut(holder) || len(foes) == 0 {
			return
		}
		for held := range game.Stats.CopiesOf(holder, nil, r.plan.trait) {
			if !derived.IsOn(held) {
				call("activate", held.Value)
			}
		}
		for _, action := range r.plan.uncalledActions() {
			call(action.Name(), []value.Value{actor, foes[0]}[:requiredParams(action)]...)
		}
	})
	return deeds, err
}

// isAbout reports whether a move is one that the trait gives, or that one of its rules reaches.
func (p *tryPlan) isAbout(move runtime.Move, isByHolder, isAtHolder bool) bool {
	actions := engine.Bound(p.rules).Actions
	action := actions[slices.IndexFunc(actions, func(a *model.Action) bool { return a.Name() == move.Action })]
	roles := model.AsBystander
	if isByHolder {
		roles |= model.AsActor
	}
	if isAtHolder {
		roles |= model.AsTarget
	}
	reaches := func(rule *model.Rule) bool {
		return rule.Action != nil && rule.Roles&roles != 0 && action.Is(rule.Action)
	}
	return slices.ContainsFunc(p.parts, func(part *model.Trait) bool {
		isThroughIt := isByHolder && (move.Via == part.Name() || part.IsFacet && move.Via != "" || slices.Contains(p.actions[part], action))
		return isThroughIt || slices.ContainsFunc(ownRules(part), reaches)
	})
}

// uncalledActions returns the trait's actions that are for a player to call: no move, no part of its own rules,
// and in need of no more than an actor and a target.
func (p *tryPlan) uncalledActions() []*model.Action {
	isCalled := map[*model.Action]bool{}
	note := func(n *model.Node) { isCalled[n.Action()] = true }
	for _, part := range p.parts {
		for _, rule := range part.Rules {
			rule.Body.Body.Walk(note)
		}
		for _, action := range p.actions[part] {
			action.Body.Body.Walk(note)
		}
	}
	return slices.DeleteFunc(slices.Clone(p.actions[p.trait]), func(action *model.Action) bool {
		needsMore := slices.ContainsFunc(action.Params, func(param model.Param) bool {
			return !param.Optional && param.Slot != model.ActorSlot && param.Slot != model.TargetSlot
		})
		return action.Move != nil || isCalled[action] || needsMore
	})
}

func requiredParams(action *model.Action) (count int) {
	for _, param := range action.Params {
		if !param.Optional {
			count++
		}
	}
	return count
}
