package dice

import (
	"cmp"
	"slices"
)

// endless stands for no bound. It is beyond any value of a die, and safe to add a face to.
const endless = maxDice*maxFace + 1

// A span is the numbers from low to high.
type span struct{ low, high int64 }

// A faceSet is a set of numbers, as rising spans that do not overlap: a die may have too many faces to list.
type faceSet []span

func (s faceSet) has(face int64) bool {
	for _, run := range s {
		if face <= run.high {
			return face >= run.low
		}
	}
	return false
}

func (s faceSet) lowest() int64  { return s[0].low }
func (s faceSet) highest() int64 { return s[len(s)-1].high }

func (s faceSet) union(other faceSet) faceSet {
	all := slices.Concat(s, other)
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.low, b.low) })
	merged := all[:0]
	for _, run := range all {
		if last := len(merged) - 1; last >= 0 && run.low <= merged[last].high+1 {
			merged[last].high = max(merged[last].high, run.high)
		} else {
			merged = append(merged, run)
		}
	}
	return merged
}

func (s faceSet) without(other faceSet) faceSet {
	var left faceSet
	for _, run := range s {
		for _, cut := range other {
			if cut.high < run.low || cut.low > run.high {
				continue
			}
			if cut.low > run.low {
				left = append(left, span{run.low, cut.low - 1})
			}
			run.low = cut.high + 1
		}
		if run.low <= run.high {
			left = append(left, run)
		}
	}
	return left
}

func (s faceSet) intersect(other faceSet) faceSet { return s.without(s.without(other)) }

func (s faceSet) within(other faceSet) bool { return len(s.without(other)) == 0 }

func (s faceSet) clamp(low, high int64) faceSet {
	clamped := make(faceSet, len(s))
	for i, run := range s {
		clamped[i] = span{min(max(run.low, low), high), min(max(run.high, low), high)}
	}
	return clamped.union(nil)
}
