package bags

import (
	"cmp"
	"math"
	"slices"

	"github.com/cowl-lang/cowl/runtime/internal/dist"
)

// A problem is some observations of the same dice, whose answers are to be worked out together.
// This file puts the faces in an order, and joint.go goes through them.
type problem struct {
	*Solver
	key     string
	watches []*watch
	groups  []group
	// sources has, for each group, the first that it is dealt with: itself, or the first hand from its deck.
	sources []int
	// enough is how many partials show that the dice would be better rolled at once, or 0 if they have too many cases for that.
	enough int
}

// A watch is an observation within a problem.
type watch struct {
	*observer
	groups []int // of its terms
	// isLate is set if the faces cannot come in the order that its reader needs. They are then counted, and read at the end.
	isLate  bool
	answers map[progress]answer
}

func (w *watch) needsOrder() bool { return w.reader != reader(whole) && !w.isLate }

func newProblem(s *Solver, observations []*observation) *problem {
	p := &problem{Solver: s}
	var key []byte
	for _, o := range observations {
		w := &watch{observer: o.observer, answers: map[progress]answer{}}
		for _, g := range o.groups {
			number := p.number(g)
			w.groups = append(w.groups, number)
			key = appendInts(key, o.id, number, p.sources[number])
		}
		key = appendInts(key, -1-o.id)
		p.watches = append(p.watches, w)
	}
	p.key = string(key)
	p.enough = p.findEnough()
	s.Spend(len(key))
	return p
}

// findEnough weighs a partial against a plain case, which takes far less work.
func (p *problem) findEnough() int {
	const casesPerPartial, fewest = 16, 1000
	cases := 1.0
	for _, g := range p.groups {
		cases *= g.plainCases()
	}
	if cases > float64(p.Limits().OddsOutcomes) {
		return 0
	}
	return max(fewest, int(cases/casesPerPartial))
}

// rollAtOnce starts the question again, with the problem's dice rolled where they stand.
func (p *problem) rollAtOnce() {
	var err error
	for _, g := range p.groups {
		if g.die.faces() > 1 {
			err = p.plan.RollAtOnce(g.origin)
		}
	}
	p.Check(err)
}

// number returns the place of a group in the problem, to which it adds the group if that is new.
func (p *problem) number(g group) int {
	if number := slices.Index(p.groups, g); number >= 0 && g.note != nil {
		return number
	}
	source := len(p.groups)
	p.groups = append(p.groups, g)
	if g.die.copies != nil {
		source = slices.IndexFunc(p.groups, func(other group) bool { return other.note == g.note })
	}
	p.sources = append(p.sources, source)
	return len(p.groups) - 1
}

// A class is the faces of one source that every watch treats alike.
type class struct {
	source int
	weight dist.Weight // of a die's faces
	copies int64       // of a deck's
	feeds  []feed
	levels []int // for each watch that needs order, the level of its first feed, or -1
}

// A feed says that a die of one group, if it shows a class, is at a level of a watch.
type feed struct{ group, watch, input, level int }

// classes returns those of every source, in an order that suits as many of the watches as it can.
func (p *problem) classes() []*class {
	var classes []*class
	for number, source := range p.sources {
		if number == source {
			classes = append(classes, p.classesOf(source)...)
		}
	}
	largest := 0 // the watch that would cost most if it were late
	for i, w := range p.watches {
		if w.needsOrder() && (!p.watches[largest].needsOrder() || w.levels > p.watches[largest].levels) {
			largest = i
		}
	}
	for {
		for _, c := range classes {
			c.levels = slices.Repeat([]int{-1}, len(p.watches))
			for _, f := range slices.Backward(c.feeds) {
				if p.watches[f.watch].needsOrder() {
					c.levels[f.watch] = f.level
				}
			}
		}
		slices.SortStableFunc(classes, func(a, b *class) int {
			return cmp.Or(a.levels[largest]-b.levels[largest], slices.Compare(a.levels, b.levels), a.source-b.source)
		})
		late := p.firstOutOfOrder(classes)
		if late == nil {
			return classes
		}
		late.isLate = true
	}
}

func (p *problem) classesOf(source int) []*class {
	var classes []*class
	byFeeds := map[string]*class{}
	die := p.groups[source].die
	for face := range die.faces() {
		if die.copies != nil && die.copies[face] == 0 {
			continue
		}
		feeds := p.feedsOf(source, face)
		var key []byte
		for _, f := range feeds {
			key = appendInts(key, f.group, f.watch, f.input, f.level)
		}
		c := byFeeds[string(key)]
		if c == nil {
			c = &class{source: source, feeds: feeds}
			byFeeds[string(key)] = c
			classes = append(classes, c)
		}
		if die.copies != nil {
			c.copies += die.copies[face]
		} else {
			c.weight = c.weight.Add(die.weights[face])
		}
		p.Spend(len(p.groups) + len(key))
	}
	return classes
}

func (p *problem) feedsOf(source, face int) []feed {
	var feeds []feed
	for number, w := range p.watches {
		groups := w.groups
		for input, terms := range w.inputs {
			for i, t := range terms {
				if p.sources[groups[i]] != source {
					continue
				}
				for _, level := range t.levels[face] {
					feeds = append(feeds, feed{groups[i], number, input, level})
				}
			}
			groups = groups[len(terms):]
		}
	}
	return feeds
}

// firstOutOfOrder returns a watch that would not get its levels in order, one for each class, or nil.
func (p *problem) firstOutOfOrder(classes []*class) *watch {
	reached := make([]int, len(p.watches))
	for _, c := range classes {
		for _, f := range c.feeds {
			w := p.watches[f.watch]
			if w.needsOrder() && (f.level < reached[f.watch] || f.level != c.levels[f.watch]) {
				return w
			}
			reached[f.watch] = f.level
		}
	}
	return nil
}

// nextLevels returns, for each class and for the end, the first level of each watch that it or a later class feeds.
func (p *problem) nextLevels(classes []*class) [][]int {
	next := make([][]int, len(classes)+1)
	next[len(classes)] = slices.Repeat([]int{math.MaxInt}, len(p.watches))
	for i, c := range slices.Backward(classes) {
		next[i] = slices.Clone(next[i+1])
		for w, level := range c.levels {
			if level >= 0 {
				next[i][w] = level
			}
		}
	}
	return next
}
