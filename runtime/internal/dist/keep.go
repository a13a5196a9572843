package dist

import (
	"math"
	"math/big"
	"slices"

	"github.com/cowl-lang/cowl/stdlib/dice"
)

// A window says which of some ranked dice count. Any series of keeps and drops reduces to one window.
type window struct{ above, kept, below int }

func (w window) size() int { return w.above + w.kept + w.below }

func isKeep(p dice.Part) bool {
	return p.Op == dice.KeepHighest || p.Op == dice.KeepLowest || p.Op == dice.DropHighest || p.Op == dice.DropLowest
}

func isClamp(p dice.Part) bool { return p.Op == dice.AtLeast || p.Op == dice.AtMost }

// windowOf applies the keeps and drops among parts to n dice.
func windowOf(n int, parts ...dice.Part) window {
	w := window{kept: n}
	for _, p := range parts {
		named := int(min(p.N, int64(w.kept)))
		switch p.Op {
		case dice.KeepHighest:
			w.below += w.kept - named
			w.kept = named
		case dice.KeepLowest:
			w.above += w.kept - named
			w.kept = named
		case dice.DropHighest:
			w.above += named
			w.kept -= named
		case dice.DropLowest:
			w.below += named
			w.kept -= named
		default:
		}
	}
	return w
}

// A ranking deals out dice one face at a time, starting from the end that is nearer the window.
type ranking[T any] struct {
	n, skip, end int       // of n dice, those after the first skip count, up to the end-th
	chances      []*T      // of each face, in dealing order
	scores       []poly[T] // what a kept die with that face is worth
}

// keep returns the total score of the dice in a window, when all are like die.
func (j *job[T]) keep(die poly[T], w window, scoring []dice.Part) poly[T] {
	switch {
	case w.kept == 0:
		return j.unit
	case w.kept == w.size():
		return j.sum(j.score(die, scoring), w.kept)
	}
	r := ranking[T]{n: w.size(), skip: min(w.above, w.below)}
	r.end = r.skip + w.kept
	var bytes float64
	for face, chance := range j.chances(die) {
		score := j.score(j.certain(face), scoring)
		bytes += j.bytes(float64(len(score.row)), bitsOf(score.den))
		j.checkBytes(bytes)
		if j.err != nil {
			break
		}
		r.chances = append(r.chances, chance)
		r.scores = append(r.scores, score)
	}
	if w.above < w.below {
		slices.Reverse(r.chances)
		slices.Reverse(r.scores)
	}
	scoreDen := j.align(r.scores)
	if len(r.scores) == 0 {
		return poly[T]{}
	}
	j.checkDeal(r, bitsOf(die.den), bitsOf(scoreDen))
	if j.err != nil {
		return poly[T]{}
	}
	var den *big.Int
	if j.exact() {
		den = times(raise(die.den, r.n), raise(scoreDen, w.kept))
	}
	return j.deal(r, den)
}

// checkDeal estimates the work and memory of deal, and fails if they are past the limits.
func (j *job[T]) checkDeal(r ranking[T], dieBits, scoreBits float64) {
	n, end, kept := float64(r.n), float64(r.end), float64(r.end-r.skip)
	moves := end * (end + 1) / 2
	keptInMoves := (kept*kept*kept - kept) / 6
	partBits := end*dieBits + kept*scoreBits + min(n, end*math.Log2(n))
	allBits := n*dieBits + kept*scoreBits
	each := j.Cost(partBits/3, partBits/3)
	low, high := r.scores[0].low, r.scores[0].high()
	var steps, span float64
	for _, score := range r.scores {
		moved := keptInMoves*span + moves
		steps += moves + kept*(kept-1)*span/16 + moved*each +
			(kept*(kept-1)*span/2+end)*j.Cost(partBits/2, allBits) +
			end*j.Cost(allBits, allBits)/2
		if len(score.row) > 1 {
			steps += (moved + keptInMoves*float64(len(score.row))) * j.support(score) * j.Cost(partBits/2, scoreBits)
		}
		low, high = min(low, score.low), max(high, score.high())
		span = float64(high - low)
	}
	j.checkOutcomes(kept*span + 1)
	j.checkSteps(steps)
	j.checkBytes(j.bytes(kept*(kept+1)*span/2+end, partBits))
}

// deal follows, for each number of dice dealt so far, the chances of what the kept ones among them are worth.
// Once the window is full the other dice no longer matter, so dealt[r.end] is the answer.
func (j *job[T]) deal(r ranking[T], den *big.Int) poly[T] {
	low, high := r.scores[0].low, r.scores[0].high()
	toCome := make([]T, len(r.chances)+1)
	for i, score := range slices.Backward(r.scores) {
		low, high = min(low, score.low), max(high, score.high())
		j.AddScaled(toCome[i:], toCome[i+1:i+2], j.one())
		j.AddScaled(toCome[i:], j.unit.row, r.chances[i])
	}
	dealt := make([]poly[T], r.end+1)
	for n := range dealt {
		kept := int64(max(n-r.skip, 0))
		dealt[n] = j.blank(kept*low, kept*high, nil)
	}
	j.accumulate(&dealt[0], j.unit, j.one())
	exactly := make([]T, r.end)
	for i, score := range r.scores {
		for from := r.end - 1; from >= 0 && j.err == nil; from-- {
			if worth := j.trim(dealt[from]); !worth.empty() {
				more, steps := j.Split(exactly[:r.end-from], r.n-from, r.chances[i], &toCome[i+1])
				j.spend(steps)
				for to := from + 1; to <= r.end; to++ {
					if to > r.skip {
						worth = j.plus(worth, score)
					}
					if to < r.end && i < len(r.scores)-1 {
						j.accumulate(&dealt[to], worth, &exactly[to-from])
					}
				}
				j.accumulate(&dealt[r.end], worth, &more)
				j.scale(dealt[from], &exactly[0])
			}
		}
	}
	dealt[r.end].den = den
	return j.trim(dealt[r.end])
}

// explodesHighest reports whether every face that p explodes is above every face that it does not.
func (j *job[T]) explodesHighest(p dice.Part) bool {
	return slices.IndexFunc(j.faces, p.Matches) == len(j.faces)-j.hits(p)
}

// keepExploded is keep for fresh dice whose highest faces explode first. Each die's chain ends in one miss, so
// the pool is always j.count misses ranked below some number of hits, and the two groups are independent.
func (j *job[T]) keepExploded(explosion dice.Part, keeps, scoring []dice.Part) poly[T] {
	n := int64(j.count)
	sides := int64(len(j.faces))
	hitFaces := int64(j.hits(explosion))
	hit, miss := j.freshDie(explosion.Matches), j.freshDie(misses(explosion))
	type windows struct{ hits, misses window }
	var order []windows
	chances := map[windows]poly[T]{}

	// The number of hits is negative binomial: ways/den, with left/den for all larger numbers.
	ways, den := raise(big.NewInt(sides-hitFaces), j.count), raise(big.NewInt(sides), j.count)
	left := new(big.Int).Sub(den, ways)
	for hits := 0; ; hits++ {
		j.checkDice(float64(j.count + hits))
		if j.err != nil {
			break
		}
		var key windows
		key.hits, key.misses = windowOf(j.count+hits, keeps...).cut(hits)
		if _, seen := chances[key]; !seen {
			order = append(order, key)
		}
		chances[key] = j.either(chances[key], j.chance(0, ways, den))
		if quotient(left, den) < unfollowed {
			break
		}
		ways = times(ways, big.NewInt((n+int64(hits))*hitFaces))
		ways.Quo(ways, big.NewInt(int64(hits+1)))
		den = times(den, big.NewInt(sides))
		left.Sub(times(left, big.NewInt(sides)), ways)
		j.spend(20 + bitsOf(den)/256)
	}
	j.lost = quotient(left, den)

	var total, ofMisses poly[T]
	for i, key := range order {
		if j.err != nil {
			break
		}
		if i == 0 || key.misses != order[i-1].misses {
			ofMisses = j.keep(miss, key.misses, scoring)
		}
		total = j.either(total, j.plus(j.plus(ofMisses, chances[key]), j.keep(hit, key.hits, scoring)))
	}
	return total
}

// cut splits w into the window on its highest n dice and the window on the others.
func (w window) cut(n int) (top, rest window) {
	top.above = min(w.above, n)
	top.kept = min(w.kept, n-top.above)
	top.below = n - top.above - top.kept
	rest = window{w.above - top.above, w.kept - top.kept, w.below - top.below}
	for _, half := range []*window{&top, &rest} {
		if half.kept == 0 {
			*half = window{} // all such windows are alike
		}
	}
	return top, rest
}
