package minmax

import "slices"

// A draft is a build that has been changed, and may not be legal yet.
type draft struct {
	build build
	// wanted are the wares that the change was about, which are the last to be given up to pay for it.
	wanted []*ware
}

func (d *draft) add(lines ...line) {
	d.build = d.build.with(lines...)
	for _, l := range lines {
		d.wanted = append(d.wanted, l.ware)
	}
}

// anyOf returns one of some items, of which there must be at least one.
func anyOf[T any](s *search, items []T) T { return items[s.random.IntN(len(items))] }

// weighted returns the place of one of some items, chosen by weight, or -1 if none has any.
func weighted[T any](s *search, items []T, weight func(T) float64) int {
	chosen, total := -1, 0.0
	for i, item := range items {
		w := weight(item)
		total += w
		if s.random.Float64()*total < w {
			chosen = i
		}
	}
	return chosen
}

func (s *search) happens(chance float64) bool { return s.random.Float64() < chance }

// A change alters a draft at random. It may find nothing to alter.
type change struct {
	weight float64
	apply  func(*search, *draft)
}

var changes = []change{
	{22, (*search).buyTrait},
	{20, (*search).raise},
	{12, (*search).giveUp},
	{14, (*search).buyFacet},
	{6, (*search).rechoose},
	{5, (*search).replaceTrait},
	{5, (*search).swapSteps},
	{8, (*search).borrow},
	{8, (*search).buyCombination},
}

// changed returns a build with a change or two.
func (s *search) changed(b build) draft {
	const (
		anotherChance = 0.25
		mostTries     = 20
	)
	d := draft{build: b.clone()}
	before := b.key()
	for range mostTries {
		chosen := weighted(s, changes, func(c change) float64 { return c.weight })
		changes[chosen].apply(s, &d)
		if d.build.key() != before && !s.happens(anotherChance) {
			break
		}
	}
	return d
}

// anyLine returns a ware at any step, but more often a low one, and with any options.
func (s *search) anyLine(w *ware) line {
	const (
		anyStepChance = 0.3
		higherChance  = 0.45
		optionChance  = 0.5
	)
	l := plainLine(w, 0)
	for l.step+1 < len(w.steps) && s.happens(higherChance) {
		l.step++
	}
	if s.happens(anyStepChance) {
		l.step = s.random.IntN(len(w.steps))
	}
	for i, o := range w.options {
		if o.isRequired || s.happens(optionChance) {
			l.options[i] = s.random.IntN(len(o.choices))
		}
	}
	return l
}

// buyTrait adds a trait, at times with a facet, or with something that it may depend on.
func (s *search) buyTrait(d *draft) {
	const facetChance, relatedChance = 0.3, 0.3
	i := weighted(s, s.wares, func(w *ware) float64 {
		if w.isHeld {
			return 0
		}
		return w.weight
	})
	if i < 0 {
		return
	}
	w := s.wares[i]
	l := s.anyLine(w)
	if len(w.facets) > 0 && s.happens(facetChance) {
		l.facets = []line{s.anyFacet(w)}
	}
	d.add(l)
	if len(w.related) == 0 || !s.happens(relatedChance) {
		return
	}
	if other := anyOf(s, w.related); other.isHeld {
		d.build = d.build.spelledOut(s.wares)
		s.raiseLine(d, d.build.index(other), true)
	} else {
		d.add(s.anyLine(other))
	}
}

func (s *search) anyFacet(w *ware) line {
	const ownWeight = 3
	i := weighted(s, w.facets, func(facet *ware) float64 {
		if facet.isOwnFacet {
			return ownWeight
		}
		return 1
	})
	return s.anyLine(w.facets[i])
}

// spelledOut returns a copy that has a line for everything that is held, so that it can be changed like the rest.
func (b build) spelledOut(wares []*ware) build {
	b = b.clone()
	for _, w := range wares {
		if w.isHeld && b.index(w) < 0 {
			b = append(b, plainLine(w, max(w.home, 0)))
		}
	}
	return b
}

func (l line) canRise() bool { return l.step+1 < len(l.ware.steps) }

// raiseWeight favours what was seen to help.
func raiseWeight(l line) float64 {
	if !l.canRise() {
		return 0
	}
	return l.ware.weight
}

func (s *search) raise(d *draft) {
	const leapChance = 0.35
	d.build = d.build.spelledOut(s.wares)
	if i := weighted(s, d.build, raiseWeight); i >= 0 {
		s.raiseLine(d, i, s.happens(leapChance))
	}
}

// raiseLine goes up one step or, with leap, any number.
func (s *search) raiseLine(d *draft, i int, leap bool) {
	l := &d.build[i]
	if !l.canRise() {
		return
	}
	l.step++
	if leap {
		l.step += s.random.IntN(len(l.ware.steps) - l.step)
	}
	d.wanted = append(d.wanted, l.ware)
}

func (s *search) giveUp(d *draft) { d.build = s.lessened(d.build, d.wanted) }

// lessened returns a copy with a little less of something, which is not among those wanted unless it must be.
func (s *search) lessened(b build, wanted []*ware) build {
	const (
		wantedWeight = 0.02
		facetChance  = 0.3
		wholeChance  = 0.25
	)
	b = b.spelledOut(s.wares)
	i := weighted(s, b, func(l line) float64 {
		switch {
		case l.ware.isHeld && l.step == 0 && len(l.facets) == 0:
			return 0
		case slices.Contains(wanted, l.ware):
			return wantedWeight
		}
		return 1
	})
	if i < 0 {
		return b
	}
	l := &b[i]
	switch {
	case len(l.facets) > 0 && (s.happens(facetChance) || l.ware.isHeld && l.step == 0):
		l.facets = build(l.facets).without(s.random.IntN(len(l.facets)))
	case !l.ware.isHeld && (l.step == 0 || s.happens(wholeChance)):
		return b.without(i)
	case s.happens(wholeChance):
		l.step = s.random.IntN(l.step)
	default:
		l.step--
	}
	return b
}

// anyLineWhere returns one of a draft's lines that passes a test, or nil.
func (s *search) anyLineWhere(d *draft, test func(line) bool) *line {
	d.build = d.build.spelledOut(s.wares)
	var passed []*line
	for i, l := range d.build {
		if test(l) {
			passed = append(passed, &d.build[i])
		}
	}
	if len(passed) == 0 {
		return nil
	}
	l := anyOf(s, passed)
	d.wanted = append(d.wanted, l.ware)
	return l
}

// buyFacet never gives an entry the same facet twice.
func (s *search) buyFacet(d *draft) {
	if l := s.anyLineWhere(d, func(l line) bool { return len(l.ware.facets) > 0 }); l != nil {
		facet := s.anyFacet(l.ware)
		l.facets = append(build(l.facets).lacking(part{ware: facet.ware}), facet)
	}
}

// rechoose picks an entry's options afresh, or the level and options of one of its facets.
func (s *search) rechoose(d *draft) {
	l := s.anyLineWhere(d, func(l line) bool { return len(l.options)+len(l.facets) > 0 })
	if l == nil {
		return
	}
	if i := s.random.IntN(len(l.facets) + len(l.options)); i < len(l.facets) {
		l.facets[i] = s.anyLine(l.facets[i].ware)
	} else {
		l.options = s.anyLine(l.ware).options
	}
}

// replaceTrait swaps an entry for another of its noun at the same level, as where a sheet must have exactly one.
func (s *search) replaceTrait(d *draft) {
	l := s.anyLineWhere(d, func(l line) bool { return !l.ware.isHeld })
	if l == nil {
		return
	}
	i := weighted(s, s.wares, func(w *ware) float64 {
		if w.isHeld || w == l.ware || w.noun != l.ware.noun {
			return 0
		}
		return w.weight
	})
	if i < 0 {
		return
	}
	other := s.anyLine(s.wares[i])
	other.step = min(l.step, len(other.ware.steps)-1)
	*l = other
	d.wanted = append(d.wanted, other.ware)
}

// swapSteps exchanges the levels of two lines of one noun, or the values of two stats.
func (s *search) swapSteps(d *draft) {
	a := s.anyLineWhere(d, func(l line) bool { return len(l.ware.steps) > 1 })
	if a == nil {
		return
	}
	i := weighted(s, d.build, func(b line) float64 {
		if b.ware.noun == a.ware.noun && b.step != a.step && len(b.ware.steps) == len(a.ware.steps) {
			return 1
		}
		return 0
	})
	if i >= 0 {
		a.step, d.build[i].step = d.build[i].step, a.step
	}
}

// borrow copies a line from one of the best builds, which may be this one.
func (s *search) borrow(d *draft) {
	if len(s.best) == 0 {
		return
	}
	const replaceChance = 0.7
	other := anyOf(s, s.best).build
	if len(other) == 0 {
		return
	}
	l := anyOf(s, other)
	if i := d.build.index(l.ware); i >= 0 && s.happens(replaceChance) {
		d.build = d.build.without(i)
	}
	d.add(l)
}

func (s *search) buyCombination(d *draft) {
	if len(s.combinations) == 0 {
		return
	}
	for _, l := range anyOf(s, s.combinations) {
		if l.ware.isHeld || d.build.index(l.ware) < 0 {
			d.add(l)
		}
	}
}
