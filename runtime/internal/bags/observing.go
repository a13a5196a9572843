package bags

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
)

// bytesPerStep is how much of a key can be made and looked up for one step of work.
const bytesPerStep = 16

// An observer is one question about any dice of certain kinds. Equal questions have the same observer.
type observer struct {
	id     int
	inputs [][]term // whose notes mean nothing here
	levels int
	reader reader
	fold   *fold
}

// An observation is a question about some groups, one for each of its observer's terms, and perhaps its answer.
type observation struct {
	*observer
	groups   []group
	answer   value.Value
	answerID int
}

func (*observation) Name() string { return "observation" }
func (*observation) Sort() string { return "what is known of some rolls" }

func (o *observation) Parts() []value.Value {
	return appendGroups([]value.Value{value.Int(int64(o.id)), value.Int(int64(o.answerID))}, o.groups)
}

func (b *Bag) observe(f *fold) value.Value { return b.solver.observe(b.observation(f)) }

func (b *Bag) observation(f *fold) *observation {
	s, groups := b.solver, b.groups()
	if b.isWhole() {
		b, f = b.withLevelsMerged(f)
	}
	key := appendInts(b.appendShape(nil), int(f.kind), int(f.order), int(f.divisor), len(f.results))
	for _, items := range f.results {
		key = appendInts(key, s.ID(value.List(items...)))
	}
	for _, amount := range f.amounts {
		key = appendInts(key, int(amount))
	}
	const stepsPerObservation = 120
	s.Spend(stepsPerObservation + 2*len(f.amounts))
	if s.observers[string(key)] == nil {
		const bytesPerKeyByte = 16
		s.Keep(len(key) * bytesPerKeyByte)
		f.alike = map[[4]int]byte{}
		s.observers[string(key)] = &observer{len(s.observers), b.inputs, b.levels, b.reader, f}
	}
	return &observation{observer: s.observers[string(key)], groups: groups}
}

// withLevelsMerged gives one level to the faces of a whole bag that a fold treats alike.
func (b *Bag) withLevelsMerged(f *fold) (*Bag, *fold) {
	merged := *f
	merged.amounts = slices.Compact(slices.Sorted(slices.Values(f.amounts)))
	levels := make([]int, b.levels)
	for level, amount := range f.amounts {
		levels[level], _ = slices.BinarySearch(merged.amounts, amount)
		if amount == 0 {
			levels[level] = -1
		}
	}
	return &Bag{solver: b.solver, inputs: [][]term{renumbered(b.inputs[0], levels)}, levels: len(merged.amounts), reader: whole}, &merged
}

// observe chooses among the answers to a question, given what is known of the same dice, and notes the answer.
func (s *Solver) observe(asked *observation) value.Value {
	known := bearingOn(asked.groups)
	for _, old := range known {
		if old.observer == asked.observer && slices.Equal(old.groups, asked.groups) && !slices.ContainsFunc(old.groups, group.needsNote) {
			return old.answer
		}
	}
	answer, isCertain := s.Choose(func() *odds.Spread { return s.answers(known, asked) })
	notes := notesOf(nil, asked.groups)
	if isCertain || len(notes) == 0 {
		return answer
	}
	noted := value.Of(&observation{asked.observer, asked.groups, answer, s.ID(answer)})
	for _, note := range notes {
		s.Write(note, value.List(append(slices.Clip(note.Slot().Items()), noted)...))
	}
	return answer
}

// notesOf appends the notes of some groups that are not there yet.
func notesOf(notes []*odds.Note, groups []group) []*odds.Note {
	for _, g := range groups {
		if g.note != nil && !slices.Contains(notes, g.note) {
			notes = append(notes, g.note)
		}
	}
	return notes
}

// bearingOn returns the observations of some groups, and of all the others that were observed together with those.
func bearingOn(groups []group) []*observation {
	var known []*observation
	notes := notesOf(nil, groups)
	for i := 0; i < len(notes); i++ {
		for _, noted := range notes[i].Slot().Items() {
			if o, _ := noted.Thing().(*observation); !slices.Contains(known, o) {
				known = append(known, o)
				notes = notesOf(notes, o.groups)
			}
		}
	}
	return known
}

// answers returns the outcomes of a question, given the answers to others.
func (s *Solver) answers(known []*observation, asked *observation) *odds.Spread {
	s.Used[asked.reader.method()]++
	if len(known) == 0 {
		spread := s.fromNotation(asked.observer)
		if spread != nil {
			return spread
		}
	}
	slices.SortStableFunc(known, func(a, b *observation) int { return a.id - b.id })
	p := newProblem(s, append(known, asked))
	if s.joints[p.key] == nil {
		if s.jointSize > s.Limits().OddsOutcomes {
			clear(s.joints)
			s.jointSize = 0
		}
		s.joints[p.key] = p.solve()
	}
	var given []byte
	for _, o := range known {
		given = appendInts(given, o.answerID)
	}
	if spread := s.joints[p.key][string(given)]; spread != nil {
		return spread
	}
	return &odds.Spread{LeftOut: s.One()} // the chance of getting here is too small for a float
}
