package lazy

import (
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/bags"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A pass rewrites one body.
type pass struct {
	*game
	*scope
	// bags are the variables that may hold a bag, or a record with one in it. deferred are those that may hold a roll.
	bags, deferred model.SlotSet
	isGuarded      bool        // the code being rewritten runs only if it has a bag to read
	readsOf        map[int]int // by slot, how many nodes read it
}

var (
	ordinary = model.Need{}
	orBag    = model.Need{TakesBags: true}
	unused   = model.Need{IsPartial: true}
)

func (g *game) rewrite(body eval.Body) *model.Node {
	use := model.Use{}
	if body.Use != nil {
		use = *body.Use
	}
	if !mayRoll(body.Node) && !use.HasLazyArguments() {
		return body.Node
	}
	p := &pass{game: g, scope: newScope(body), readsOf: map[int]int{}}
	p.findBags(use.Bags)
	p.countAllReads(body.Node)

	n := body.Node
	if n.Op.IsStatement() {
		n = p.deferRolls(n)
	}
	for slot := range use.Deferred.All() {
		if v := p.variable(slot); v.isPlain || len(v.values) > 0 || use.Wanted.Has(slot) {
			n = rebinding(n, slot, g.made)
		} else {
			n = p.withRollMade(n, slot)
		}
	}
	if n.Op.IsStatement() {
		n = p.statement(n)
	} else {
		n = p.expr(n, use.Need)
	}
	for slot := range use.Bags.All() {
		if !p.bags.Has(slot) {
			n = rebinding(n, slot, g.listed)
		} else if p.variable(slot).reads > 1 {
			n = rebinding(n, slot, shared)
		}
	}
	return n
}

func (p *pass) findBags(params model.SlotSet) {
	for _, slot := range slices.Sorted(maps.Keys(p.variables)) {
		fields := []*model.Member{nil}
		if v := p.variables[slot]; !v.isReadWhole && !v.isParam {
			fields = v.fields
		}
		for _, field := range fields {
			if (&guess{game: p.game, scope: p.scope, isBag: params.Has}).mayHold(slot, field) {
				p.bags.Add(slot)
			}
		}
	}
}

func (p *pass) countAllReads(n *model.Node) {
	if p.isRead(n) {
		p.readsOf[n.Slot]++
	}
	for _, kid := range n.Kids {
		if n.Op != model.Block || !isUnheard(kid) {
			p.countAllReads(kid)
		}
	}
}

func (p *pass) guess() *guess { return &guess{game: p.game, scope: p.scope, isBag: p.bags.Has} }

func (p *pass) mayGive(n *model.Node) bool { return p.guess().mayGive(n, nil) }

// shared makes ready for many reads a bag, or those in a record.
func shared(v value.Value) value.Value {
	if bag := bags.Of(v); bag != nil {
		return value.Of(bag.Shared())
	}
	if !hasBag(v) {
		return v
	}
	shape, fields, _ := v.AsRecord()
	fields = slices.Clone(fields)
	for i, field := range fields {
		fields[i] = shared(field)
	}
	return value.Record(shape, fields)
}

func (p *pass) statement(n *model.Node) *model.Node {
	if n.Op == model.For && !yields(n) {
		if whole := p.guarded(n, func() *model.Node { return p.statement(n) }); whole != nil {
			return whole
		}
	}
	switch {
	case !n.Op.IsStatement():
		return p.unguarded(n, unused)
	case p.isStore(n):
		return withKids(n, p.stored(n.Slot, n.Kids[0]))
	case n.Op == model.For && !yields(n) && p.mayGive(n.Kids[0]):
		return p.loop(n)
	case n.Op == model.Assign:
		return withKids(n, p.withKidsRewritten(n.Kids[0]), p.expr(n.Kids[1], ordinary))
	}
	return p.withKidsRewritten(n)
}

// stored rewrites the value that a variable is given.
func (p *pass) stored(slot int, n *model.Node) *model.Node {
	v := p.variable(slot)
	need := v.need()
	need.TakesBags = p.bags.Has(slot)
	n = p.expr(n, need)
	if need.TakesBags && v.reads > 1 {
		return applied(n, shared)
	}
	return n
}

func (p *pass) withKidsRewritten(n *model.Node) *model.Node {
	kids := make([]*model.Node, len(n.Kids))
	for i, kid := range n.Kids {
		if kid.Op.IsStatement() || n.Op == model.Block || n.Op == model.Sequence {
			kids[i] = p.statement(kid)
		} else {
			kids[i] = p.expr(kid, ordinary)
		}
	}
	return withKids(n, kids...)
}

// expr rewrites an expression. It gives a bag only if the need takes one.
func (p *pass) expr(n *model.Node, need model.Need) *model.Node {
	if whole := p.guarded(n, func() *model.Node { return p.unguarded(n, need) }); whole != nil {
		return whole
	}
	return p.unguarded(n, need)
}

func (p *pass) unguarded(n *model.Node, need model.Need) *model.Node {
	takesBag := need.TakesBags && !need.IsPartial
	switch {
	case staysAsWritten(n):
		return n
	case p.isRead(n):
		return p.read(n, need)
	case passesOn(n):
		return withKids(n, p.expr(n.Kids[0], need))
	case n.Op == model.Conditional:
		return withKids(n, p.expr(n.Kids[0], ordinary), p.expr(n.Kids[1], need), p.expr(n.Kids[2], need))
	case n.Op == model.Field:
		return p.field(n, takesBag)
	case n.Define() != nil || n.Action() != nil:
		return p.call(n, need)
	case n.Calls(model.FnDraw) && need.IsPartial:
		return p.partialDraw(n, need.Fields)
	case n.Op == model.Collect:
		return p.listedUnless(takesBag, p.comprehension(n, takesBag))
	case takesBag && n.Op == model.List:
		return p.writtenList(n)
	case takesBag && n.Calls(model.FnPool):
		return p.pool(n)
	case takesBag && n.Calls(model.FnPick) && isHandful(n):
		return p.handful(n)
	}
	if op := listOpFor(n); op != nil && p.isWorthwhile(op, n, takesBag) {
		made := merged(p.listOperation(op, n))
		return p.listedUnless(takesBag || !op.givesList, made)
	}
	return p.withKidsRewritten(n)
}

// listedUnless makes sure that a rewritten node gives an ordinary value, unless a bag will do.
func (p *pass) listedUnless(takesBag bool, n *model.Node) *model.Node {
	if takesBag || n.Op != model.ForOdds {
		return n
	}
	return applied(n, p.listed)
}

func (p *pass) read(n *model.Node, need model.Need) *model.Node {
	if !p.bags.Has(n.Slot) {
		return n
	}
	n = withKids(n)
	n.Effects |= model.Rolls
	if p.mayBeShared(n.Slot) {
		n.Effects |= model.Changes // what is observed of it is noted, so that two reads are not independent
	}
	if need.TakesBags || need.IsPartial && !p.variable(n.Slot).isReadWhole {
		return n
	}
	return applied(n, p.listed)
}

// mayBeShared reports whether other code may read the same dice as a variable's one reader does.
func (p *pass) mayBeShared(slot int) bool {
	v := p.variable(slot)
	isShared := v.reads > 1 || v.isParam
	for _, given := range v.values {
		isShared = isShared || given.Effects&model.MayChange != 0
		given.Walk(func(n *model.Node) { isShared = isShared || p.isRead(n) && p.bags.Has(n.Slot) })
	}
	return isShared
}

func (p *pass) field(n *model.Node, takesBag bool) *model.Node {
	owner := n.Kids[0]
	if owner.Member().IsView() {
		return withKids(n, p.withKidsRewritten(owner))
	}
	takesBag = takesBag && p.guess().mayGive(owner, n.Member())
	rewritten := withKids(n, p.unguarded(owner, model.Need{TakesBags: takesBag, IsPartial: true, Fields: []*model.Member{n.Member()}}))
	if !takesBag && p.holdsBags(owner) {
		return applied(rewritten, p.listed)
	}
	return rewritten
}

// holdsBags reports whether n reads a record that may have bags in it.
func (p *pass) holdsBags(n *model.Node) bool {
	return p.isRead(n) && p.bags.Has(n.Slot) && !p.variable(n.Slot).isReadWhole
}

// call rewrites a call of a define or an action, and tells the callee how it is used.
func (p *pass) call(n *model.Node, need model.Need) *model.Node {
	site := *n.Site()
	site.Use = &model.Use{Need: need}
	if action := n.Action(); action != nil {
		site.Use.Need, site.Use.Wanted = wantedOf(action, need)
	}
	kids, deferrable := slices.Clone(n.Kids), 0
	for i, arg := range n.Kids {
		if p.mayPassLazily(n, i) && p.mayGive(arg) {
			site.Use.Bags.Add(site.Places[i])
			kids[i] = p.expr(arg, orBag)
		} else {
			kids[i] = p.expr(arg, ordinary)
		}
	}
	isDeferrable := func(i int) bool {
		isAlone := kids[i].Effects&model.Rolls != 0 && kids[i].Effects&model.Changes == 0
		return isAlone && p.mayPassLazily(n, i) && !site.Use.Bags.Has(site.Places[i])
	}
	for i := range kids {
		if isDeferrable(i) {
			deferrable++
		}
	}
	// A callee that rolls is worked out once for each set of arguments, which pays for making two rolls first.
	if isSteady := n.Define() != nil && !rolls(n.Define().Body.Body); deferrable > 2 || deferrable == 2 && isSteady {
		for i := range kids {
			if isDeferrable(i) {
				site.Use.Deferred.Add(site.Places[i])
				kids[i] = p.deferral(kids[i])
			}
		}
	}
	rewritten := withKids(n, kids...)
	if n.Action() != nil || mayRoll(n.Define().Body.Body) || site.Use.HasLazyArguments() {
		rewritten.Ref = &site
	}
	return rewritten
}

// mayPassLazily reports whether an argument goes to code that is rewritten, and nowhere else.
func (p *pass) mayPassLazily(call *model.Node, arg int) bool {
	place := call.Site().Places[arg]
	if define := call.Define(); define != nil {
		return !slices.ContainsFunc(define.Params, func(param model.Param) bool {
			return param.Default != nil && model.Reads(param.Default, model.Local).Has(place)
		})
	}
	// In a hook, or a define that one calls, a refusal would undo what the action had observed.
	isNeverUndone := p.Action != nil || p.Typed != nil
	return isNeverUndone && place > model.TargetSlot && call.Action().Steps[place].IsParam
}

// wantedOf returns the need on an action, and the steps that it is for.
func wantedOf(action *model.Action, need model.Need) (model.Need, model.SlotSet) {
	if !need.IsPartial {
		return ordinary, nil
	}
	var wanted model.SlotSet
	wanted.Add(model.StoppedSlot)
	for _, field := range need.Fields {
		shown, named := slotOf(action, field), action.Slot(field.Spelling)
		if shown < 0 || shown != named {
			return ordinary, nil
		}
		wanted.Add(shown)
	}
	return model.Need{TakesBags: need.TakesBags, IsPartial: true}, wanted
}
