package search

import "slices"

// An agenda has the changes to try, in tiers. The last tiers are left out if there is not effort enough for all.
type agenda [4][]change

const (
	firstTier    = iota // answers, homebrew moves, and whom to attack
	routinesTier        // what else a homebrew move may be good for
	builtInTier         // moves that the rules' tactics know already
	restTier
)

var (
	inFirstRound  = condition{fact{kind: roundFact}, true, 1}
	whileHurt     = condition{fact{kind: healthFact, owner: ofSelf}, true, 50}
	whileOtherLow = condition{fact{kind: healthFact, owner: ofOther}, true, 50}
)

func always(o offer) *tactic { return &tactic{decision: o.decision, steps: []option{o.option}} }

func (a *agenda) add(tier int, tactics ...*tactic) {
	for _, t := range tactics {
		a[tier] = append(a[tier], adding(t))
	}
}

// isPlain is false for a move against one named unit, which is tried only once the move has shown promise.
func (o option) isPlain() bool { return o.aim == atNobody || o.target == "" }

// firstChanges returns what a side might do otherwise, the likeliest first.
func (l *learner) firstChanges(seen *survey) []change {
	var a agenda
	offers := seen.sorted(l.side)
	for _, o := range offers {
		switch {
		case !o.isPlain() || !l.mayTry(o, seen.offers[o]):
		case o.kind == takeMove:
			l.addMove(&a, o, offers, seen)
		case seen.offers[o].stands:
			a.add(firstTier, always(o))
		default:
			a.add(firstTier, always(o))
			a.add(restTier, always(o).withConditions(whileHurt))
		}
	}
	if l.options.Trait == "" {
		l.addGeneral(&a, offers)
	}
	for _, t := range l.plan.tactics {
		if t.side == l.side {
			a[firstTier] = append(a[firstTier], change{drop: []*tactic{t}})
		}
	}
	return l.untried(slices.Concat(a[:]...))
}

// untried leaves out each change that repeats another, or adds only what the plan has.
func (l *learner) untried(changes []change) (kept []change) {
	isInPlan := func(t *tactic) bool { return slices.ContainsFunc(l.plan.tactics, t.equals) }
	for _, c := range changes {
		isSame := func(other change) bool {
			return slices.EqualFunc(c.add, other.add, (*tactic).equals) && slices.Equal(c.drop, other.drop)
		}
		isNew := len(c.add) == 0 || slices.ContainsFunc(c.add, func(t *tactic) bool { return !isInPlan(t) })
		if isNew && !slices.ContainsFunc(kept, isSame) {
			kept = append(kept, c)
		}
	}
	return kept
}

func (l *learner) addMove(a *agenda, o offer, offers []offer, seen *survey) {
	plain := always(o)
	conditional := []*tactic{plain.withConditions(inFirstRound), plain.withConditions(whileHurt), plain.withConditions(whileOtherLow)}
	if !seen.offers[o].isHomebrew && l.options.Trait == "" {
		a.add(builtInTier, plain)
		if o.aim != atFoe {
			a.add(restTier, conditional...)
		}
		a[restTier] = append(a[restTier], l.sequels(plain, seen)...)
		return
	}
	a.add(firstTier, plain)
	a.add(firstTier, conditional...)
	a.add(firstTier, plain.withSteps(option{kind: avoidMove, name: o.name}))
	a[firstTier] = append(a[firstTier], l.sequels(plain, seen)...)

	usual := option{kind: asUsual}
	a.add(routinesTier, plain.withSteps(o.option, usual, usual))
	for _, times := range []int{1, 2, 3, 5} {
		buildUp := slices.Repeat([]option{o.option}, times)
		a.add(routinesTier, plain.withSteps(append(buildUp, usual)...))
		for _, payoff := range offers {
			isOtherMove := payoff.decision == o.decision && payoff.kind == takeMove && payoff.isPlain() && payoff.name != o.name
			if !isOtherMove || !seen.offers[payoff].isHomebrew && (o.via == "" || payoff.via != o.via) {
				continue
			}
			tier := restTier
			if payoff.via == o.via && o.aim != atFoe {
				tier = routinesTier
			}
			a.add(tier, plain.withSteps(append(slices.Clip(buildUp), payoff.option)...))
		}
	}
}

// addGeneral adds the changes that are about no one move: doing nothing, and ganging up on one foe.
func (l *learner) addGeneral(a *agenda, offers []offer) {
	var foes []string
	for _, o := range offers {
		if o.kind == takeMove {
			a.add(restTier, always(offer{o.decision, option{kind: passTurn}}))
		}
		if o.aim == atFoe && o.target != "" && !slices.Contains(foes, o.target) {
			foes = append(foes, o.target)
		}
	}
	if len(foes) < 2 {
		return
	}
	for _, foe := range foes {
		a.add(firstTier, always(offer{decision{role: role{side: l.side}}, option{kind: focusOn, target: foe}}))
	}
}

// sequels plays a tactic to see what it opens up, and returns it with each such move or answer. It follows those in turn,
// which finds a move that takes several others to prepare.
func (l *learner) sequels(first *tactic, seen *survey) (changes []change) {
	const mostSteps, mostSurveys, fights = 4, 8, 6
	type lead struct {
		*tactic
		known *survey
	}
	leads := []lead{{first, seen}}
	for i := 0; i < min(len(leads), mostSurveys) && l.goesOn(); i++ {
		t, known := leads[i].tactic, leads[i].known
		opened := l.survey(l.plan.with(adding(t)), nil, fights).survey
		offers := opened.sorted(l.side)
		opened.add(known)
		for _, o := range offers {
			if _, isKnown := known.offers[o]; isKnown || !o.isPlain() || l.familiar[o.outline()] {
				continue
			}
			if o.decision != t.decision {
				changes = append(changes, adding(t, always(o)))
				continue
			}
			longer := t.withSteps(append(slices.Clip(t.steps), o.option)...)
			changes = append(changes, adding(longer))
			if len(longer.steps) < mostSteps {
				leads = append(leads, lead{longer, opened})
			}
		}
	}
	return changes
}

// variants returns changes that are like one that has shown promise: with other targets, lengths and conditions.
func (l *learner) variants(c change, seen *survey) []change {
	const fights, mostConditions = 24, 2
	t := c.add[0]
	var tactics []*tactic
	if t.topic == "" && !t.steps[0].steers() {
		tactics = slices.Concat(retargeted(t, seen), resized(t))
	}
	if !seen.offers[offer{t.decision, t.steps[0]}].stands {
		bare := t.withConditions()
		tactics = append(tactics, bare)
		others := change{add: slices.Concat([]*tactic{bare}, c.add[1:]), drop: c.add}
		conditions := l.survey(l.plan.with(others), bare, fights).survey.conditions()
		for _, added := range conditions {
			tactics = append(tactics, t.withConditions(added))
		}
		for _, added := range conditions {
			if len(t.when) > 0 && len(t.when) < mostConditions && added.fact != t.when[0].fact {
				tactics = append(tactics, t.withConditions(append(slices.Clip(t.when), added)...))
			}
		}
	}
	var changes []change
	for _, variant := range tactics {
		changes = append(changes, change{add: slices.Concat([]*tactic{variant}, c.add[1:]), drop: c.add})
	}
	return l.untried(changes)
}

// retargeted returns a tactic with its first move aimed at each unit by name.
func retargeted(t *tactic, seen *survey) (tactics []*tactic) {
	for _, o := range seen.sorted(t.side) {
		unaimed := o.option
		unaimed.target = ""
		if o.decision != t.decision || o.isPlain() || unaimed != t.steps[0] {
			continue
		}
		steps := slices.Clone(t.steps)
		for i := range steps {
			if steps[i] == unaimed {
				steps[i] = o.option
			}
		}
		tactics = append(tactics, t.withSteps(steps...))
	}
	if len(tactics) < 2 {
		return nil
	}
	return tactics
}

// resized returns a tactic with its first step, or its last, taken more or fewer times.
func resized(t *tactic) []*tactic {
	first, last := t.steps[:1], t.steps[len(t.steps)-1:]
	if len(t.steps) == 1 {
		return []*tactic{t.withSteps(first[0], option{kind: asUsual})}
	}
	tactics := []*tactic{t.withSteps(t.steps[1:]...), t.withSteps(t.steps[:len(t.steps)-1]...)}
	for more := 1; more <= 3; more++ {
		tactics = append(tactics,
			t.withSteps(slices.Concat(slices.Repeat(first, more), t.steps)...),
			t.withSteps(slices.Concat(t.steps, slices.Repeat(last, more))...))
	}
	return slices.DeleteFunc(tactics, func(t *tactic) bool { return t.steps[0].kind == asUsual })
}
