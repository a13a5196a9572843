package dice

import "math"

// Bounds returns two numbers that every result of t lies between, inclusive. Where there is no bound, as for dice that
// explode or a term with holes, it is infinite.
func (t Term) Bounds() (low, high float64) {
	if t.Holes() > 0 {
		return math.Inf(-1), math.Inf(1)
	}
	fewest, most := float64(t.count.n), float64(t.count.n) // of the dice that count
	showing := t.faces()
	for _, part := range t.parts {
		n := float64(part.N)
		switch part.Op {
		case KeepHighest, KeepLowest:
			fewest, most = min(fewest, n), min(most, n)
		case DropHighest, DropLowest:
			fewest, most = max(fewest-n, 0), max(most-n, 0)
		case Explode:
			most = math.Inf(1)
		case CountHits:
			return hitBounds(fewest, most, showing, part.on)
		default:
		}
		showing = part.after(t.faces(), showing)
	}
	lowest, highest := showing.lowest(), showing.highest()
	return min(total(fewest, lowest), total(most, lowest)), max(total(fewest, highest), total(most, highest))
}

func hitBounds(fewest, most float64, showing, hits faceSet) (low, high float64) {
	switch {
	case showing.within(hits):
		return fewest, most
	case len(showing.intersect(hits)) == 0:
		return 0, 0
	}
	return 0, most
}

// total returns the sum of some dice that all show one face. The count or the face may be unbounded.
func total(dice float64, face int64) float64 {
	switch {
	case dice == 0 || face == 0:
		return 0
	case face >= endless || face <= -endless:
		return math.Inf(int(max(-1, min(face, 1))))
	}
	return dice * float64(face)
}

// RulesOut reports whether t surely cannot give result. Either the result is outside [Term.Bounds], or t is one die
// that skips it, as a d66 skips 17 and a d6! skips 6.
func (t Term) RulesOut(result int64) bool {
	if low, high := t.Bounds(); float64(result) < low || float64(result) > high {
		return true
	}
	if t.Holes() > 0 || t.count.n != 1 {
		return false
	}
	faces := t.faces()
	if len(t.parts) == 1 && t.parts[0].Op.explodes() {
		explodesOnlyOnTop := faces.intersect(t.parts[0].on).lowest() == faces.highest()
		return t.shape <= percent && explodesOnlyOnTop && result%faces.highest() == 0
	}
	showing := faces
	for _, part := range t.parts {
		if part.Op.keeps() || part.Op.explodes() || part.Op == CountHits {
			return false
		}
		showing = part.after(faces, showing)
	}
	return !showing.has(result)
}
