package minmax

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

const (
	// openSteps is how far a stat or a level is raised if the rules do not list its values.
	openSteps = 20
	// pricedSteps is how many of a trait's levels are priced beforehand.
	pricedSteps = 3
)

// findWares asks the rules what there is to buy.
func (s *search) findWares(ctx context.Context) {
	s.inspect(ctx, []build{nil}, func(_ int, r *resolve.Resolver, u *state.Unit) { s.findStats(r, u) })
	traits, facets := s.findTraits(ctx)
	s.priceTraits(ctx, traits)
	traits = s.withoutFree(ctx, traits)
	for _, w := range traits {
		w.facets = append(w.facets, facets...)
	}
	if s.From != "" {
		s.inspect(ctx, []build{nil}, func(_ int, r *resolve.Resolver, u *state.Unit) { traits = s.keepEntries(r, u, traits) })
	}
	s.wares = append(s.wares, traits...)
}

func (s *search) newWare(noun, name string) *ware {
	s.waresMade++
	return &ware{id: s.waresMade, noun: noun, name: name, weight: 1}
}

func (s *search) isBanned(names ...string) bool {
	return slices.ContainsFunc(s.Without, func(banned string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return value.Fold(name) == value.Fold(banned) })
	})
}

// findStats adds each stat or track that has a cost.
func (s *search) findStats(r *resolve.Resolver, u *state.Unit) {
	noun := u.Sheet().Of
	for _, stat := range noun.Stats {
		spec := noun.Specs[stat.ID]
		if spec.Cost == nil || stat.Hidden || s.isBanned(stat.Name()) {
			continue
		}
		_ = r.Try(func() { // one that cannot be worked out is not for sale
			base := r.Stats.Base(u, stat, spec.Pos)
			w := s.newWare("", stat.Name())
			w.steps = s.choicesOf(valuesOf(r, spec, u, nil, base))
			w.isHeld = true
			w.home = s.placeOf(base, w.steps)
			if s.From != "" && w.home > 0 {
				w.steps = w.steps[w.home:]
				w.home = 0
			}
			if len(w.steps) > 1 || len(w.steps) == 1 && w.home < 0 {
				s.wares = append(s.wares, w)
			}
		})
	}
}

// valuesOf returns what a sheet may give a stat or an option. With no list, one that has a cost goes on from its default.
func valuesOf(r *resolve.Resolver, spec *model.Spec, u *state.Unit, h *state.Held, base value.Value) []value.Value {
	switch {
	case spec.Allowed != nil:
		return r.Items(r.Steady(spec.Allowed, u, h), spec.Pos)
	case spec.Cost == nil:
		return nil
	case base.Kind() == value.KindBool:
		return []value.Value{value.Bool(false), value.Bool(true)}
	}
	if first, isWhole := base.AsInt(); isWhole {
		return countFrom(first)
	}
	return nil
}

func countFrom(first int64) (values []value.Value) {
	for n := range int64(openSteps) {
		values = append(values, value.Int(first+n))
	}
	return values
}

// findTraits returns the traits, each with its own facets, and the facets that fit any trait.
// It reads their levels and options from a copy on a sheet, since those may depend on the holder.
func (s *search) findTraits(ctx context.Context) (traits, generalFacets []*ware) {
	one := s.choicesOf([]value.Value{value.Int(1)})
	var samples []build
	var sampled []*ware
	wareOf := func(trait *model.Trait, on *ware) *ware {
		w := s.newWare(trait.Noun, trait.Name())
		s.traitOf[w] = trait
		stub := line{ware: &ware{noun: w.noun, name: w.name, steps: one}}
		if on != nil {
			stub = line{ware: &ware{noun: on.noun, name: on.name, steps: one}, facets: []line{stub}}
		}
		samples = append(samples, build{stub})
		sampled = append(sampled, w)
		return w
	}
	all := slices.DeleteFunc(slices.Clone(engine.Bound(s.Rules).Traits), s.isUnavailable)
	slices.SortStableFunc(all, func(x, y *model.Trait) int { return strings.Compare(x.Noun, y.Noun) }) // as a sheet lists them
	for _, trait := range all {
		if trait.IsFacet {
			continue
		}
		w := wareOf(trait, nil)
		traits = append(traits, w)
		for _, facet := range slices.DeleteFunc(slices.Clone(trait.Facets), s.isUnavailable) {
			own := wareOf(facet, w)
			own.isOwnFacet = true
			w.facets = append(w.facets, own)
		}
	}
	for _, trait := range all {
		if trait.IsFacet && trait.Owner == nil && len(traits) > 0 {
			generalFacets = append(generalFacets, wareOf(trait, traits[0]))
		}
	}

	s.inspect(ctx, samples, func(i int, r *resolve.Resolver, u *state.Unit) {
		if h := copyOf(s.traitOf[sampled[i]], entriesOf(u)); h != nil {
			s.describe(sampled[i], r, h)
		}
	})
	hasNoSteps := func(w *ware) bool { return len(w.steps) == 0 }
	for _, w := range traits {
		w.facets = slices.DeleteFunc(w.facets, hasNoSteps)
	}
	return slices.DeleteFunc(traits, hasNoSteps), slices.DeleteFunc(generalFacets, hasNoSteps)
}

func (s *search) isUnavailable(trait *model.Trait) bool {
	return trait.Of == nil || trait.Hidden || trait.Dropped || s.isBanned(trait.Name(), trait.Noun, trait.Noun+trait.Name())
}

// copyOf finds a trait among some entries, or just inside one.
func copyOf(trait *model.Trait, entries []*state.Held) *state.Held {
	for _, h := range entries {
		if h.Trait == trait {
			return h
		}
		for inner := range h.Inside {
			if inner.Trait == trait && trait.IsFacet {
				return inner
			}
		}
	}
	return nil
}

// describe gives a ware the options and levels of a copy. One that needs a value which the rules do not list gets none.
func (s *search) describe(w *ware, r *resolve.Resolver, h *state.Held) {
	for index, spec := range h.Trait.Specs {
		if index < model.CommonSpecs || spec.Kind != model.Option {
			continue
		}
		o := option{name: spec.Name, isRequired: spec.Default == nil}
		var base value.Value
		// A value or a list that cannot be worked out counts as none.
		_ = r.Try(func() { base = r.Stats.BaseValue(h, index) })
		_ = r.Try(func() { o.choices = s.choicesOf(valuesOf(r, spec, h.Holder, h, base)) })
		if place := s.placeOf(base, o.choices); place >= 0 && !o.isRequired {
			o.choices = slices.Delete(o.choices, place, place+1)
		}
		switch {
		case len(o.choices) > 0:
			w.options = append(w.options, o)
		case o.isRequired:
			s.unlisted = append(s.unlisted, w)
			return
		}
	}
	levels := []value.Value{value.Int(1)}
	if slices.ContainsFunc(h.Trait.Decl.Body, s.UsesLevel) {
		levels = countFrom(1)
	}
	_ = r.Try(func() {
		if listed := r.Stats.Value(h, model.LevelsSpec); !listed.IsNone() {
			levels = r.Items(listed, h.Trait.Pos)
		}
	})
	w.steps = s.choicesOf(levels)
}

func (s *search) priceTraits(ctx context.Context, traits []*ware) {
	var builds []build
	for _, w := range traits {
		for step := range w.steps {
			if step < pricedSteps || step == len(w.steps)-1 {
				builds = append(builds, build{plainLine(w, step)})
			}
		}
	}
	prices := make([]float64, len(builds))
	s.inspect(ctx, builds, func(i int, r *resolve.Resolver, u *state.Unit) {
		if h := copyOf(s.traitOf[builds[i][0].ware], entriesOf(u)); h != nil {
			prices[i], _ = r.Stats.Price(h).AsFloat()
		}
	})
	for i, b := range builds {
		w := b[0].ware
		w.hasPrice = w.hasPrice || prices[i] != 0
		if b[0].step < pricedSteps {
			w.prices = append(w.prices, prices[i])
		}
	}
}

// withoutFree takes out each noun whose traits all cost nothing, unless the rules limit how many a sheet may have.
// Such things, like conditions and ordinary gear, are for the GM to hand out.
func (s *search) withoutFree(ctx context.Context, traits []*ware) []*ware {
	byNoun := map[string][]*ware{}
	for _, w := range traits {
		byNoun[w.noun] = append(byNoun[w.noun], w)
	}
	hasPrice := func(w *ware) bool { return w.hasPrice }
	for _, noun := range slices.Sorted(maps.Keys(byNoun)) {
		if slices.ContainsFunc(byNoun[noun], hasPrice) {
			continue
		}
		var all build
		for _, w := range byNoun[noun] {
			all = append(all, plainLine(w, 0), plainLine(w, 0))
		}
		verdicts := s.check(ctx, []build{all[:1], all})
		if isLimited := verdicts[1].sheetProblems > verdicts[0].sheetProblems; !isLimited {
			s.free = append(s.free, byNoun[noun]...)
			traits = slices.DeleteFunc(traits, func(w *ware) bool { return w.noun == noun })
		}
	}
	return traits
}

// keepEntries replaces each trait that a kept sheet has with a ware that raises its level or adds to its facets.
func (s *search) keepEntries(r *resolve.Resolver, u *state.Unit, traits []*ware) []*ware {
	entries := entriesOf(u)
	var wares []*ware
	for _, w := range traits {
		if copyOf(s.traitOf[w], entries) == nil {
			wares = append(wares, w)
		}
		for _, h := range entries {
			step := s.placeOf(r.Stats.BaseValue(h, model.LevelSpec), w.steps)
			if h.Trait != s.traitOf[w] || step < 0 {
				continue
			}
			kept := s.newWare(w.noun, w.name)
			s.traitOf[kept] = h.Trait
			kept.isHeld = true
			kept.steps = w.steps[step:]
			if h.Entry.Gives(model.LabelSpec) {
				kept.label = r.Stats.BaseValue(h, model.LabelSpec).Filled()
			}
			hasIt := func(facet *ware) bool { return copyOf(s.traitOf[facet], []*state.Held{h}) != nil }
			kept.facets = slices.DeleteFunc(slices.Clone(w.facets), hasIt)
			wares = append(wares, kept)
		}
	}
	return wares
}

// mostSharing is how many wares may use a name for it to be a sign that they work together.
const mostSharing = 4

// relateWares links each trait to the wares that it names, and to those that share a rare name with it.
func (s *search) relateWares() {
	users := map[string][]*ware{}
	named := map[string][]*ware{}
	for _, w := range s.wares {
		named[value.Fold(w.name)] = append(named[value.Fold(w.name)], w)
		for name := range s.namesIn(w) {
			users[name] = append(users[name], w)
		}
	}
	for _, w := range s.wares {
		for _, name := range slices.Sorted(maps.Keys(s.namesIn(w))) {
			others := named[name]
			if len(users[name]) <= mostSharing {
				others = slices.Concat(others, users[name])
			}
			for _, other := range others {
				if other != w && !slices.Contains(w.related, other) {
					w.related = append(w.related, other)
				}
			}
		}
	}
}

// namesIn returns the declared names that a trait's text uses, folded.
func (s *search) namesIn(w *ware) map[string]bool {
	names := map[string]bool{}
	if w.isStat() {
		return names
	}
	for _, item := range s.traitOf[w].Decl.Body {
		lang.Inspect(item, func(node lang.Node) bool {
			name, _ := node.(*lang.Name)
			if field, isField := node.(*lang.Field); isField {
				name = field.Name
			}
			if name != nil && s.namesakes[value.Fold(name.Text)] > 0 {
				names[value.Fold(name.Text)] = true
			}
			return true
		})
	}
	return names
}
