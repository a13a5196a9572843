package dist

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/cowl-lang/cowl/stdlib/dice"
)

// A bag is a multiset of dice in rising order. It is packed in a string so that it can key a map, in an encoding whose
// byte order is the order of the numbers.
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

// A partialRoll is the dice part-way through a stage.
type partialRoll struct {
	unrolled int
	waiting  bag   // dice that the last stage kept
	held     bag   // dice that have been through this stage's parts
	total    int64 // stands in for held in the last stage
}

// unrolled stands for the face of a die that has yet to be rolled.
const unrolled = math.MinInt64

func (t partialRoll) takeDie() (rest partialRoll, face int64, found bool) {
	switch {
	case t.unrolled > 0:
		t.unrolled--
		return t, unrolled, true
	case t.waiting != "":
		face = t.waiting.lowest()
		t.waiting = t.waiting[dieBytes:]
		return t, face, true
	}
	return t, 0, false
}

// What it costs to add a partial roll to a tally, apart from its dice and its weight.
const stepsPerRoll, bytesPerRoll = 12, 200

// A tally holds distinct partial rolls with their chances, in a fixed order so that float results are repeatable.
type tally struct {
	index   map[partialRoll]int
	rolls   []partialRoll
	weights []Weight
	bytes   int
}

func (b *budget) add(to *tally, t partialRoll, w Weight) {
	size := len(t.waiting) + len(t.held)
	b.spend(float64(stepsPerRoll + size/32 + 3*w.Cost()))
	if i, found := to.index[t]; found {
		to.weights[i] = to.weights[i].Add(w)
		return
	}
	to.bytes += bytesPerRoll + size + 32*w.Cost()
	if w.IsZero() {
		return
	}
	b.checkOutcomes(float64(len(to.rolls) + 1))
	b.checkBytes(float64(to.bytes))
	if b.err != nil {
		return
	}
	if to.index == nil {
		to.index = map[partialRoll]int{}
	}
	to.index[t] = len(to.rolls)
	to.rolls = append(to.rolls, t)
	to.weights = append(to.weights, w)
}

// A stage is parts that treat dice one by one, and the keep or drop after them. The last stage has no keep.
type stage struct {
	parts   []dice.Part
	keep    dice.Part
	results map[int64]dieResult // by the face a die comes in with
	added   dieResult           // of a die that an explosion adds

	outcomes int // in all the results
}

// A dieResult is what a stage may turn one die into.
type dieResult struct{ settled, exploded []Outcome }

func (s *stage) last() bool { return !isKeep(s.keep) }

func (s *stage) put(t partialRoll, face int64) partialRoll {
	switch s.keep.Op {
	case dice.KeepHighest, dice.KeepLowest:
		t.held = t.held.with(face).after(s.keep) // keeping early leaves fewer distinct rolls
	case dice.DropHighest, dice.DropLowest:
		t.held = t.held.with(face)
	default:
		t.total += face
	}
	return t
}

// general works out any term by following every distinct set of dice through each stage.
func (j *job[T]) general(parts []dice.Part) []Outcome {
	var current tally
	j.add(&current, partialRoll{unrolled: j.count}, Ratio(1, 1, j.exact()))
	for {
		s := stage{parts: parts, results: map[int64]dieResult{}}
		if at := slices.IndexFunc(parts, isKeep); at >= 0 {
			s.parts = parts[:at]
			s.keep = parts[at]
			parts = parts[at+1:]
		}
		current = j.runStage(&s, current)
		if s.last() {
			break
		}
	}
	outcomes := make([]Outcome, len(current.rolls))
	for i, t := range current.rolls {
		outcomes[i] = Outcome{t.total, current.weights[i]}
	}
	slices.SortFunc(outcomes, func(a, b Outcome) int { return cmp.Compare(a.Value, b.Value) })
	return outcomes
}

func (j *job[T]) runStage(s *stage, current tally) (done tally) {
	for len(current.rolls) > 0 && j.err == nil {
		var next, exploding tally
		for i, t := range current.rolls {
			if rest, face, found := t.takeDie(); found {
				j.addDie(s, j.resultOf(s, face), rest, current.weights[i], &next, &exploding)
			} else {
				j.add(&done, partialRoll{waiting: t.held.after(s.keep), total: t.total}, current.weights[i])
			}
		}
		j.followExplosions(s, exploding, &next)
		current = next
	}
	return done
}

// addDie adds one die, with result f, to the partial roll t of chance w.
func (j *job[T]) addDie(s *stage, f dieResult, t partialRoll, w Weight, settled, exploding *tally) {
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

// followExplosions adds dice until every partial roll has settled or is too unlikely to follow.
func (j *job[T]) followExplosions(s *stage, exploding tally, settled *tally) {
	allowance := unfollowed / float64(j.count)
	for added := 1; len(exploding.rolls) > 0; added++ {
		j.checkDice(float64(j.count + added))
		if j.err != nil {
			return
		}
		least := allowance / float64(8*len(exploding.rolls))
		var again tally
		for i, t := range exploding.rolls {
			if chance := exploding.weights[i].Float(); chance <= least {
				allowance -= chance
				j.lost += chance
			} else {
				j.addDie(s, s.added, t, exploding.weights[i], settled, &again)
			}
		}
		exploding = again
	}
}

func (j *job[T]) resultOf(s *stage, face int64) dieResult {
	f, known := s.results[face]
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
		f = j.explodingResult(j.score(die, s.parts[:at]), s.parts[at:])
		s.added = j.explodingResult(j.fresh, s.parts[at:])
	}
	if face == unrolled && !s.last() {
		j.checkFirstStage(s, f)
	}
	s.results[face] = f
	s.outcomes += len(f.settled) + len(f.exploded)
	j.checkBytes(float64(s.outcomes) * 128)
	return f
}

func (j *job[T]) explodingResult(die poly[T], parts []dice.Part) dieResult {
	hit, miss := j.divide(die, parts[0].Matches)
	return dieResult{j.outcomes(j.score(miss, parts[1:])), j.outcomes(j.score(hit, parts[1:]))}
}

// checkFirstStage fails on a first stage that would have too many partial rolls, or take too long over them.
func (j *job[T]) checkFirstStage(s *stage, f dieResult) {
	faces := float64(max(len(f.settled), len(f.exploded)))
	held := j.count
	variety := 1.0
	if s.keep.Op == dice.KeepHighest || s.keep.Op == dice.KeepLowest {
		held = windowOf(j.count, s.keep).kept
	} else if len(f.exploded) > 0 {
		variety = 10 // nothing is dropped yet, so each set of misses comes with many numbers of hits
	}
	full := multisets(float64(held), faces)
	filling := multisets(float64(held-1), faces+1)
	j.checkOutcomes(full * variety)
	if j.err == nil {
		j.checkSteps((filling + full*float64(j.count-held)) * variety * faces * stepsPerRoll)
	}
}
