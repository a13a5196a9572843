package dist

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/cowl-lang/cowl/stdlib/dice"
)

// A bag is some dice in rising order, packed so that it can key a map and so that text order is number order.
type bag string

const (
	dieBytes = 8
	signBit  = 1 << 63
)

func (b bag) size() int { return len(b) / dieBytes }

func (b bag) lowest() int64 { return int64(binary.BigEndian.Uint64([]byte(b[:dieBytes])) ^ signBit) }

func (b bag) with(face int64) bag {
	var die [dieBytes]byte
	binary.BigEndian.PutUint64(die[:], uint64(face)^signBit)
	at := 0
	for at < len(b) && b[at:at+dieBytes] < bag(die[:]) {
		at += dieBytes
	}
	return b[:at] + bag(die[:]) + b[at:]
}

func (b bag) after(keep dice.Part) bag {
	w := windowOf(b.size(), keep)
	return b[w.below*dieBytes:][:w.kept*dieBytes]
}

// A table is a roll part-way through a stage.
type table struct {
	unrolled int
	waiting  bag   // dice that the last stage kept
	held     bag   // dice that have been through this stage's parts
	total    int64 // stands in for held in the last stage
}

// unrolled stands for the face of a die that has yet to be rolled.
const unrolled = math.MinInt64

func (t table) takeDie() (rest table, face int64, found bool) {
	switch {
	case t.unrolled > 0:
		t.unrolled--
		return t, unrolled, true
	case t.waiting != "":
		face, t.waiting = t.waiting.lowest(), t.waiting[dieBytes:]
		return t, face, true
	}
	return t, 0, false
}

// What it costs to add a table to a tally, apart from its dice and its weight.
const stepsPerTable, bytesPerTable = 12, 200

// A tally holds distinct tables with their chances, in a fixed order so that float results are repeatable.
type tally struct {
	index   map[table]int
	tables  []table
	weights []Weight
	bytes   int
}

func (b *budget) add(to *tally, t table, w Weight) {
	size := len(t.waiting) + len(t.held)
	b.spend(float64(stepsPerTable + size/32 + 3*w.Cost()))
	if i, found := to.index[t]; found {
		to.weights[i] = to.weights[i].Add(w)
		return
	}
	to.bytes += bytesPerTable + size + 32*w.Cost()
	if w.IsZero() || !b.hold(float64(len(to.tables)+1)) || !b.store(float64(to.bytes)) {
		return
	}
	if to.index == nil {
		to.index = map[table]int{}
	}
	to.index[t] = len(to.tables)
	to.tables, to.weights = append(to.tables, t), append(to.weights, w)
}

// A stage is parts that treat dice one by one, and the keep or drop after them. The last stage has no keep.
type stage struct {
	parts []dice.Part
	keep  dice.Part
	fates map[int64]fate // by the face a die comes in with
	added fate           // of a die that an explosion adds

	outcomes int // in all the fates
}

// A fate is what a stage may turn one die into.
type fate struct{ settled, exploded []Outcome }

func (s *stage) last() bool { return !isKeep(s.keep) }

func (s *stage) put(t table, face int64) table {
	switch s.keep.Op {
	case dice.KeepHighest, dice.KeepLowest:
		t.held = t.held.with(face).after(s.keep) // keeping early leaves fewer distinct tables
	case dice.DropHighest, dice.DropLowest:
		t.held = t.held.with(face)
	default:
		t.total += face
	}
	return t
}

// general works out any term by following every distinct set of dice through each stage.
func (j *job[T]) general(parts []dice.Part) []Outcome {
	var tables tally
	j.add(&tables, table{unrolled: j.count}, Ratio(1, 1, j.exact()))
	for {
		s := stage{parts: parts, fates: map[int64]fate{}}
		if at := slices.IndexFunc(parts, isKeep); at >= 0 {
			s.parts, s.keep, parts = parts[:at], parts[at], parts[at+1:]
		}
		if tables = j.runStage(&s, tables); s.last() {
			break
		}
	}
	outcomes := make([]Outcome, len(tables.tables))
	for i, t := range tables.tables {
		outcomes[i] = Outcome{t.total, tables.weights[i]}
	}
	slices.SortFunc(outcomes, func(a, b Outcome) int { return cmp.Compare(a.Value, b.Value) })
	return outcomes
}

func (j *job[T]) runStage(s *stage, tables tally) (done tally) {
	for len(tables.tables) > 0 && j.err == nil {
		var next, exploding tally
		for i, t := range tables.tables {
			if rest, face, found := t.takeDie(); found {
				j.meet(s, j.fateOf(s, face), rest, tables.weights[i], &next, &exploding)
			} else {
				j.add(&done, table{waiting: t.held.after(s.keep), total: t.total}, tables.weights[i])
			}
		}
		j.followExplosions(s, exploding, &next)
		tables = next
	}
	return done
}

// meet adds one die, with fate f, to the table t of chance w.
func (j *job[T]) meet(s *stage, f fate, t table, w Weight, settled, exploding *tally) {
	if j.err != nil {
		return
	}
	for _, o := range f.settled {
		j.add(settled, s.put(t, o.Value), w.Mul(o.Weight))
	}
	for _, o := range f.exploded {
		j.add(exploding, s.put(t, o.Value), w.Mul(o.Weight))
	}
}

// followExplosions adds dice until every table has settled or is too unlikely to follow.
func (j *job[T]) followExplosions(s *stage, exploding tally, settled *tally) {
	allowance := unfollowed / float64(j.count)
	for added := 1; len(exploding.tables) > 0 && j.roll(float64(j.count+added)); added++ {
		least := allowance / float64(8*len(exploding.tables))
		var again tally
		for i, t := range exploding.tables {
			if chance := exploding.weights[i].Float(); chance <= least {
				allowance, j.lost = allowance-chance, j.lost+chance
			} else {
				j.meet(s, s.added, t, exploding.weights[i], settled, &again)
			}
		}
		exploding = again
	}
}

func (j *job[T]) fateOf(s *stage, face int64) fate {
	f, known := s.fates[face]
	if known || j.err != nil {
		return f
	}
	die := j.fresh
	if face != unrolled {
		die = j.certain(face)
	}
	if at := slices.IndexFunc(s.parts, isExplode); at < 0 || s.last() {
		f.settled = j.outcomes(j.score(die, s.parts))
	} else {
		f = j.explodingFate(j.score(die, s.parts[:at]), s.parts[at:])
		s.added = j.explodingFate(j.fresh, s.parts[at:])
	}
	if face == unrolled && !s.last() {
		j.expectTables(s, f)
	}
	s.fates[face] = f
	s.outcomes += len(f.settled) + len(f.exploded)
	j.store(float64(s.outcomes) * 128)
	return f
}

func (j *job[T]) explodingFate(die poly[T], parts []dice.Part) fate {
	hit, miss := j.divide(die, parts[0].Matches)
	return fate{j.outcomes(j.score(miss, parts[1:])), j.outcomes(j.score(hit, parts[1:]))}
}

// expectTables refuses a first stage that will reach too many tables, or take too long over them.
func (j *job[T]) expectTables(s *stage, f fate) {
	faces := float64(max(len(f.settled), len(f.exploded)))
	held, variety := j.count, 1.0
	if s.keep.Op == dice.KeepHighest || s.keep.Op == dice.KeepLowest {
		held = windowOf(j.count, s.keep).kept
	} else if len(f.exploded) > 0 {
		variety = 10 // nothing is dropped yet, so each set of misses comes with many numbers of hits
	}
	full, filling := multisets(float64(held), faces), multisets(float64(held-1), faces+1)
	if j.hold(full * variety) {
		j.expect((filling + full*float64(j.count-held)) * variety * faces * stepsPerTable)
	}
}
