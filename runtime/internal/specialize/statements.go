package specialize

import (
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/lower"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// block rewrites statements in order. After one that may have changed a profile, the rest run as rewritten only if none has.
func (p *pass) block(statements []*model.Node) *model.Node {
	statements = flattened(nil, statements)
	block := lower.Sequence()
	into, isGuarded := block, false
	for i, n := range statements {
		if p.isUnsure {
			rest := lower.Sequence()
			fallback := &model.Node{Op: model.Sequence, Kids: statements[i:]}
			into.Kids = append(into.Kids, &model.Node{Op: model.Guard, Ref: p.Assumption, Kids: []*model.Node{rest, fallback}})
			into = rest
			isGuarded = true
			p.isUnsure = false
		}
		if rewritten := p.statement(n); rewritten != nil && !rewritten.IsEmpty() {
			into.Kids = append(into.Kids, rewritten)
		}
	}
	p.isUnsure = p.isUnsure || isGuarded // if the run falls back here, the blocks around this one must follow
	return block
}

func flattened(flat, statements []*model.Node) []*model.Node {
	for _, n := range statements {
		if n.Op == model.Block || n.Op == model.Sequence {
			flat = flattened(flat, n.Kids)
		} else {
			flat = append(flat, n)
		}
	}
	return flat
}

// statement returns nil if nothing is left of n.
func (p *pass) statement(n *model.Node) *model.Node {
	p.work++
	switch n.Op {
	case model.Block, model.Sequence:
		return p.block(n.Kids)
	case model.SetLocal:
		return p.store(n)
	case model.If:
		return p.branch(n)
	case model.For:
		return p.loop(n)
	case model.Demand:
		return p.demand(n)
	case model.Assign:
		return p.assign(n)
	case model.Hooks:
		return p.hooks(n)
	case model.Recast:
		return p.recast(n)
	case model.AllowRedo, model.KeepArguments:
		return n
	case model.RunHook:
		p.forget(n)
		p.isUnsure = lower.UseOf(n).Effects&model.MayChange != 0
		return n
	case model.Adjust:
		rewritten := p.withKidsRewritten(n)
		p.forget(n)
		return rewritten
	}
	rewritten := p.expr(n)
	p.forget(n)
	if isConstant(rewritten) {
		return nil
	}
	return rewritten
}

// forget drops what is known of the steps that a statement may set.
func (p *pass) forget(statement *model.Node) {
	var slots model.SlotSet
	statement.Walk(func(n *model.Node) {
		switch n.Op {
		case model.SetLocal, model.Adjust:
			slots.Add(n.Slot)
		case model.Hooks:
			slots.AddAll(lower.PointOf(n).MaySet)
		case model.RunHook:
			hook := lower.UseOf(n)
			slots.AddAll(model.Reads(hook.Body.Body, model.Adjust))
			if hook.Adjusts {
				slots.Add(hook.Slot)
			}
		}
	})
	for slot := range slots.All() {
		p.known[slot] = nil
	}
}

func (p *pass) store(n *model.Node) *model.Node {
	v := p.expr(n.Kids[0])
	if isSameConstant(p.known[n.Slot], v) || v.Op == model.StepValue && v.Slot == n.Slot {
		return nil
	}
	p.known[n.Slot] = nil
	if isConstant(v) {
		p.known[n.Slot] = v
	}
	return lower.WithKids(n, v)
}

func isSameConstant(a, b *model.Node) bool {
	return a != nil && b != nil && isConstant(a) && isConstant(b) && a.Value == b.Value
}

func (p *pass) branch(n *model.Node) *model.Node {
	condition := p.expr(n.Kids[0])
	if holds, ok := decided(condition); ok && holds {
		return p.block(n.Kids[1:2])
	} else if ok {
		return p.block(n.Kids[2:])
	}
	knownBefore, wasUnsure := slices.Clone(p.known), p.isUnsure
	then := p.block(n.Kids[1:2])
	knownAfterThen, isUnsureAfterThen := p.known, p.isUnsure
	p.known, p.isUnsure = knownBefore, wasUnsure
	otherwise := p.block(n.Kids[2:])
	for slot, known := range knownAfterThen {
		if !isSameConstant(known, p.known[slot]) {
			p.known[slot] = nil
		}
	}
	p.isUnsure = p.isUnsure || isUnsureAfterThen
	return lower.WithKids(n, condition, then, otherwise)
}

func (p *pass) loop(n *model.Node) *model.Node {
	over := p.course(n.Kids[0])
	p.forget(n)
	p.leave(n.Kids[1]) // the turn before may have changed a profile
	wasUnsure := p.isUnsure
	body := p.block(n.Kids[1:])
	p.forget(n)
	p.isUnsure = p.isUnsure || wasUnsure
	return lower.WithKids(n, over, body)
}

func (p *pass) demand(n *model.Node) *model.Node {
	condition := p.expr(n.Kids[0])
	if holds, ok := decided(condition); ok && holds {
		return nil
	}
	return lower.WithKids(n, append([]*model.Node{condition}, n.Kids[1:]...)...)
}

// assign needs no guard after it. Setting a track or state changes no profile, since units with modifiers of active
// are never specialised for.
func (p *pass) assign(n *model.Node) *model.Node {
	member := p.withKidsRewritten(n.Kids[0])
	v := p.expr(n.Kids[1])
	if place := p.placeOf(member); place != nil && place.Kept != nil {
		member = &model.Node{Op: model.Load, Ref: place}
	}
	return lower.WithKids(n, member, v)
}

func (p *pass) hooks(n *model.Node) *model.Node {
	hooks, areKnown := p.usesAt(n)
	if !areKnown {
		p.forget(n)
		return p.leave(n)
	}
	return p.block([]*model.Node{lower.Hooks(hooks)})
}

// usesAt returns the rules at the point of a node, if those are known.
func (p *pass) usesAt(n *model.Node) ([]lower.Use, bool) {
	if p.isUnsure {
		return nil, false
	}
	rules, areKnown := p.RulesAt(lower.PointOf(n).Point)
	uses := make([]lower.Use, len(rules))
	for i := range rules {
		uses[i] = lower.Use{Rule: rules[i].Rule, Attachment: &rules[i]}
	}
	return uses, areKnown
}

// recast follows rules that may have changed the actor or the target. If they have, the next guard will find that.
func (p *pass) recast(n *model.Node) *model.Node {
	var kept *model.Node
	for slot, profile := range map[int]*derived.Profile{model.ActorSlot: p.Actor, model.TargetSlot: p.Target} {
		cast := &model.Node{Op: model.Const}
		if profile != nil {
			cast.Value = profile.Unit.Value
		}
		if isSameConstant(p.known[slot], cast) {
			continue
		}
		kept = n
		p.isUnsure = true
		p.known[slot] = nil
		if profile != nil {
			p.known[slot] = cast
		}
	}
	return kept
}
