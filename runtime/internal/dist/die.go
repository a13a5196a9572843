package dist

import (
	"math"
	"math/big"

	"github.com/cowl-lang/cowl/stdlib/dice"
)

// freshDie returns the chances of a newly rolled die, given that it shows a face that passes the test.
func (j *job[T]) freshDie(test func(int64) bool) poly[T] {
	var faces []int64
	for _, face := range j.faces {
		if test(face) {
			faces = append(faces, face)
		}
	}
	j.spend(float64(len(j.faces)) / 4)
	each := j.chance(0, bigOne, big.NewInt(int64(len(faces))))
	die := j.blank(faces[0], faces[len(faces)-1], each.den)
	if !die.empty() {
		for _, face := range faces {
			die.row[face-die.low] = each.row[0]
		}
	}
	return die
}

func misses(p dice.Part) func(int64) bool {
	return func(face int64) bool { return !p.Matches(face) }
}

func (j *job[T]) divide(die poly[T], test func(int64) bool) (pass, fail poly[T]) {
	return j.only(die, test), j.only(die, func(face int64) bool { return !test(face) })
}

// score returns what one die is worth after parts that neither keep nor drop, with any dice it explodes into.
func (j *job[T]) score(die poly[T], parts []dice.Part) poly[T] {
	for i, p := range parts {
		if p.Op == dice.Explode {
			later := parts[i+1:]
			hit, miss := j.divide(die, p.Matches)
			return j.either(j.score(miss, later), j.plus(j.score(hit, later), j.chain(p, later)))
		}
		die = j.change(die, p)
	}
	return die
}

func (j *job[T]) change(die poly[T], p dice.Part) poly[T] {
	test := p.Matches
	switch p.Op {
	case dice.AtLeast:
		test = func(face int64) bool { return face < p.N }
	case dice.AtMost:
		test = func(face int64) bool { return face > p.N }
	default:
	}
	hit, miss := j.divide(die, test)
	switch {
	case p.Op == dice.CountHits:
		return j.either(j.gather(miss, 0), j.gather(hit, 1))
	case hit.empty():
		return miss
	case p.Op == dice.Compound:
		return j.either(miss, j.plus(hit, j.chain(p, nil)))
	case p.Op == dice.RerollOnce:
		return j.either(miss, j.plus(j.gather(hit, 0), j.fresh))
	case p.Op == dice.RerollUntil:
		return j.either(miss, j.plus(j.gather(hit, 0), j.freshDie(misses(p))))
	}
	return j.either(miss, j.gather(hit, p.N))
}

// chain returns what the dice that one explosion adds are worth, leaving out chains of j.depth(p) hits or more.
// A term has one explosion, so the answer is kept.
func (j *job[T]) chain(p dice.Part, later []dice.Part) poly[T] {
	if !j.chained.empty() {
		return j.chained
	}
	hit, miss := j.divide(j.fresh, p.Matches)
	hit, miss = j.score(hit, later), j.score(miss, later)
	depth := j.depth(p)
	width := depth * (math.Abs(float64(hit.high())) + 1)
	j.checkDice(float64(j.count) + depth)
	j.checkSteps(depth * width / 2 * (j.support(hit) + 3) * j.Cost(depth*bitsOf(hit.den)/2, bitsOf(hit.den)))
	if j.err != nil {
		return poly[T]{}
	}
	j.chained = miss
	for range int(depth) - 1 {
		j.chained = j.either(miss, j.plus(j.chained, hit))
	}
	return j.chained
}

// depth returns how many added dice to follow, so that all the term's chains together leave out less than unfollowed.
func (j *job[T]) depth(p dice.Part) float64 {
	return math.Ceil(math.Log(unfollowed/float64(j.count)) / math.Log(j.hitChance(p)))
}

func (j *job[T]) hitChance(p dice.Part) float64 { return float64(j.hits(p)) / float64(len(j.faces)) }

// hits counts the faces of a fresh die that p matches.
func (j *job[T]) hits(p dice.Part) (hits int) {
	for _, face := range j.faces {
		if p.Matches(face) {
			hits++
		}
	}
	return hits
}
