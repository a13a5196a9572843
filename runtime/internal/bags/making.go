package bags

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/dist"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// A Solver makes and observes the bags of one question.
type Solver struct {
	*odds.Explorer
	plan      *odds.Plan
	dice      map[string]*die
	observers map[string]*observer
	joints    map[string]joint
	jointSize int // their outcomes, together
	ways      map[int][]dist.Weight
}

// NewSolver returns a Solver for an Explorer's question.
func NewSolver(x *odds.Explorer, plan *odds.Plan) *Solver {
	return &Solver{
		plan:      plan,
		Explorer:  x,
		dice:      map[string]*die{},
		observers: map[string]*observer{},
		joints:    map[string]joint{},
		ways:      map[int][]dist.Weight{},
	}
}

// A die is how likely each of some faces is. It stands for a deck too, which has copies of each face in place of weights.
type die struct {
	id      int
	weights []dist.Weight
	isFair  bool
	copies  []int64
}

func (d *die) faces() int { return max(len(d.weights), len(d.copies)) }

// A group is some dice of one kind, or a hand of cards.
type group struct {
	die   *die
	count int
	// note lists what has been observed of the group. It is nil if only one observation will ever be made.
	// The hands from one deck share a note, and index tells apart the groups that do.
	note  *odds.Note
	index int
	// origin is the code that rolled it. isPool is set if that, run as written, would go through sets of faces and not orders.
	origin any
	isPool bool
}

// plainCases returns about how many cases the group would have if its code were run as written.
func (g group) plainCases() float64 {
	cases := 1.0
	for i := range g.count {
		if g.isPool {
			cases *= float64(g.die.faces()+i) / float64(i+1)
		} else {
			cases *= float64(g.die.faces())
		}
	}
	return cases
}

func (g group) needsNote() bool { return g.note == nil && g.die.faces() > 1 }

func appendGroups(parts []value.Value, groups []group) []value.Value {
	for _, g := range groups {
		if g.note == nil {
			parts = append(parts, value.Value{})
		} else {
			parts = append(parts, g.note.Value, value.Int(int64(g.index)))
		}
	}
	return parts
}

func (s *Solver) dieOf(weights []dist.Weight, copies []int64) *die {
	key := appendInts(nil, len(weights))
	isFair := copies == nil
	for _, weight := range weights {
		key = weight.AppendKey(key)
		isFair = isFair && weight == weights[0]
	}
	for _, count := range copies {
		key = appendInts(key, int(count))
	}
	s.Spend(len(key) / bytesPerStep)
	if s.dice[string(key)] == nil {
		s.Keep(len(key))
		s.dice[string(key)] = &die{id: len(s.dice), weights: weights, isFair: isFair, copies: copies}
	}
	return s.dice[string(key)]
}

// A Maker puts a list of rolls together.
type Maker struct {
	// KeepsApart keeps each die by itself, which takes more work but lets the list be sliced.
	KeepsApart bool
	// IsPool is set if the code would sort the rolls as it made them.
	IsPool bool

	solver *Solver
	site   any
	rolled []rolled
	kept   dist.Weight // the chance that no die has a face that was left out
	left   dist.Weight
}

// rolled is a group, with the items that each of its faces gives.
type rolled struct {
	group
	items [][]value.Value
}

// NewMaker returns a Maker of an empty list, for the code at a site.
func (s *Solver) NewMaker(site any) *Maker { return &Maker{solver: s, site: site, kept: s.One()} }

// AddDice adds independent rolls. Each outcome of the spread is a list of the items that a roll gives.
func (m *Maker) AddDice(spread *odds.Spread, count int) {
	if count == 0 {
		return
	}
	var total dist.Weight
	for _, outcome := range spread.Outcomes {
		total = total.Add(outcome.Weight)
	}
	weights, items := make([]dist.Weight, len(spread.Outcomes)), make([][]value.Value, len(spread.Outcomes))
	for face, outcome := range spread.Outcomes {
		weights[face] = outcome.Weight
		if !spread.LeftOut.IsZero() {
			weights[face] = outcome.Weight.Div(total)
		}
		items[face], _ = outcome.Value.AsList()
	}
	for i := 0; i < count && !spread.LeftOut.IsZero(); i++ {
		m.left = m.left.Add(m.kept.Mul(spread.LeftOut))
		m.kept = m.kept.Mul(total)
		m.solver.Spend(1 + m.kept.Cost())
	}
	m.add(rolled{group{die: m.solver.dieOf(weights, nil), count: count}, items})
}

// AddItems adds items that are known.
func (m *Maker) AddItems(items []value.Value) {
	certain := m.solver.dieOf([]dist.Weight{m.solver.One()}, nil)
	for i := range items {
		m.add(rolled{group{die: certain, count: 1}, [][]value.Value{items[i : i+1]}})
	}
}

// A Deck is some cards that are dealt without replacement.
type Deck struct {
	Note   *odds.Note
	Copies []int64 // of each kind of card
	Dealt  int     // so far
}

// AddHand adds the next cards of a deck. items has those that each kind of card gives.
func (m *Maker) AddHand(deck *Deck, items [][]value.Value, count int) {
	m.solver.Used[odds.MethodHand]++
	m.add(rolled{group{die: m.solver.dieOf(nil, deck.Copies), count: count, note: deck.Note, index: deck.Dealt}, items})
	deck.Dealt += count
}

// add joins a group to an earlier one that is just like it, since the work multiplies with the number of groups.
func (m *Maker) add(next rolled) {
	next.origin, next.isPool = m.site, m.IsPool
	areSame := func(a, b []value.Value) bool { return slices.EqualFunc(a, b, value.Identical) }
	if m.KeepsApart {
		m.solver.Spend(next.count)
		one := next
		one.count = 1
		for range next.count {
			m.rolled = append(m.rolled, one)
			one.index++
		}
		return
	}
	m.solver.Spend(len(m.rolled))
	for i, earlier := range m.rolled {
		if earlier.die == next.die && earlier.note == next.note && slices.EqualFunc(earlier.items, next.items, areSame) {
			m.rolled[i].count += next.count
			return
		}
	}
	m.rolled = append(m.rolled, next)
}

// Bag returns the list, whose order is unknown.
func (m *Maker) Bag() *Bag {
	bag := m.solver.bagOf(m.rolled)
	bag.Site, bag.isApart = m.site, m.KeepsApart
	return bag
}

// Chance returns a spread of one outcome, which leaves out the faces that the dice did.
func (m *Maker) Chance() *odds.Spread {
	return &odds.Spread{Outcomes: []odds.Outcome{{Weight: m.kept}}, LeftOut: m.left}
}

// bagOf returns a bag with a level and an entry for each item, the highest first.
func (s *Solver) bagOf(groups []rolled) *Bag {
	var all []value.Value
	for _, g := range groups {
		all = append(all, slices.Concat(g.items...)...)
	}
	scale := s.scaleOf(all)
	bag := &Bag{solver: s, inputs: [][]term{scale.terms(groups)}, levels: len(scale.items), reader: whole}
	for level := range scale.items {
		bag.items = append(bag.items, scale.items[level:level+1:level+1])
	}
	return bag
}

// A scale gives each of some items a level, the highest first.
type scale struct {
	solver *Solver
	items  []value.Value
	levels map[int]int // by ID
}

func (s *Solver) scaleOf(items []value.Value) scale {
	sc := scale{solver: s, levels: map[int]int{}}
	for _, item := range items {
		if id := s.ID(item); sc.levels[id] == 0 {
			sc.levels[id] = 1
			sc.items = append(sc.items, item)
		}
	}
	slices.SortStableFunc(sc.items, func(a, b value.Value) int { return value.Order(b, a) })
	for level, item := range sc.items {
		sc.levels[s.ID(item)] = level
	}
	return sc
}

func (sc scale) levelOf(item value.Value) int { return sc.levels[sc.solver.ID(item)] }

func (sc scale) terms(groups []rolled) []term {
	terms := make([]term, len(groups))
	for i, g := range groups {
		terms[i] = term{g.group, make([][]int, len(g.items))}
		for face, items := range g.items {
			for _, item := range items {
				terms[i].levels[face] = append(terms[i].levels[face], sc.levelOf(item))
			}
		}
	}
	return terms
}

// areRanked reports whether sorting puts some different items, which are highest first, in just that order.
func areRanked(items []value.Value) bool {
	for i := 1; i < len(items); i++ {
		order, err := value.Compare(items[i-1], items[i])
		if err != nil || order <= 0 || items[i-1].Kind() != items[i].Kind() {
			return false
		}
	}
	return true
}

// areUnequal reports whether == tells apart some different items, as it does not 0 and none.
func (s *Solver) areUnequal(items []value.Value) bool {
	if !slices.ContainsFunc(items, func(item value.Value) bool { return item.Kind() != value.KindNumber }) {
		return true
	}
	for i, item := range items {
		s.Spend(i)
		if slices.ContainsFunc(items[:i], func(other value.Value) bool { return value.Equal(item, other) }) {
			return false
		}
	}
	return true
}

// IsRanked reports whether sorting the list gives one result whatever order its items are in.
func (b *Bag) IsRanked() bool { return areRanked(b.solver.scaleOf(b.Items()).items) }

// isWhole reports whether each die simply gives the entries of its levels.
func (b *Bag) isWhole() bool { return b.reader == reader(whole) }

// rolled returns the groups of a whole bag.
func (b *Bag) rolled() []rolled {
	groups := make([]rolled, len(b.inputs[0]))
	for i, t := range b.inputs[0] {
		groups[i] = rolled{t.group, make([][]value.Value, len(t.levels))}
		for face, levels := range t.levels {
			for _, level := range levels {
				groups[i].items[face] = append(groups[i].items[face], b.items[level]...)
			}
		}
	}
	return groups
}

// Join returns the items of two lists, of which either may be a bag, in an unknown order.
func (s *Solver) Join(a, b value.Value, site any) *Bag {
	m := s.NewMaker(site)
	for _, list := range []value.Value{a, b} {
		bag := Of(list)
		if bag != nil && bag.isWhole() {
			m.rolled = append(m.rolled, bag.rolled()...)
			continue
		}
		if bag != nil {
			list = bag.Unordered()
		}
		items, _ := list.AsList()
		m.AddItems(items)
	}
	return m.Bag()
}

// AsBag returns the bag that v is, or one with the items of a list. It returns nil for any other value.
func (s *Solver) AsBag(v value.Value, site any) *Bag {
	items, isList := v.AsList()
	if !isList {
		return Of(v)
	}
	bag := s.Join(v, value.List(), site)
	switch {
	case !areRanked(slices.Concat(bag.items...)):
	case slices.IsSortedFunc(backwards(items), value.Order):
		bag.order = byEntry
	case slices.IsSortedFunc(items, value.Order):
		bag.order = reversed
	}
	return bag
}
