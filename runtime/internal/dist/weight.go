package dist

import (
	"encoding/binary"
	"math"
	"math/big"
	"math/bits"
)

// A Weight is a probability: a float, or an exact fraction. The zero Weight is 0 and adds to either sort;
// otherwise a mix of sorts gives a float. It is immutable.
//
// Adding and multiplying do not reduce fractions. Their denominators are products of a few dice, whose lcm is quick to find,
// while the gcd of a numerator and its denominator is not.
type Weight struct {
	num, den uint64    // a small fraction; or, when den is 0, the bits of a float
	large    *fraction // a fraction too large for those
}

type fraction struct{ num, den *big.Int }

// Ratio returns num/den, for num >= 0 and den > 0.
func Ratio(num, den int64, exact bool) Weight {
	if !exact || num == 0 {
		return floatWeight(float64(num) / float64(den))
	}
	return Weight{num: uint64(num), den: uint64(den)}
}

func floatWeight(p float64) Weight { return Weight{num: math.Float64bits(p)} }

// Whole returns a number of ways as a weight. It keeps n, which must not change afterwards.
func Whole(n *big.Int, exact bool) Weight {
	w := exactWeight(n, bigOne)
	if !exact {
		return floatWeight(w.Float())
	}
	return w
}

// AppendKey appends bytes that are the same only for equal weights.
func (w Weight) AppendKey(key []byte) []byte {
	key = binary.AppendUvarint(binary.AppendUvarint(key, w.num), w.den)
	if w.large == nil {
		return append(key, 0)
	}
	for _, n := range []*big.Int{w.large.num, w.large.den} {
		digits := n.Bytes()
		key = append(binary.AppendUvarint(key, uint64(len(digits))), digits...)
	}
	return key
}

// exactWeight keeps num and den, which must not change afterwards.
func exactWeight(num, den *big.Int) Weight {
	switch {
	case num.Sign() == 0:
		return Weight{}
	case num.IsUint64() && den.IsUint64():
		return Weight{num: num.Uint64(), den: den.Uint64()}
	}
	return Weight{large: &fraction{num, den}}
}

// IsZero reports whether w is 0.
func (w Weight) IsZero() bool { return w.num == 0 && w.large == nil }

func (w Weight) isFloat() bool { return w.den == 0 && w.large == nil }

func (w Weight) isSmallOne() bool { return w.den != 0 && w.num == w.den }

func (w Weight) fraction() fraction {
	if w.large != nil {
		return *w.large
	}
	return fraction{new(big.Int).SetUint64(w.num), new(big.Int).SetUint64(w.den)}
}

// Add returns w + o.
func (w Weight) Add(o Weight) Weight {
	switch {
	case w.IsZero():
		return o
	case o.IsZero():
		return w
	case w.isFloat() || o.isFloat():
		return floatWeight(w.Float() + o.Float())
	case w.large == nil && o.large == nil:
		if sum, fits := addSmall(w, o); fits {
			return sum
		}
	}
	a, b := w.fraction(), o.fraction()
	if a.den == b.den || a.den.Cmp(b.den) == 0 {
		return exactWeight(new(big.Int).Add(a.num, b.num), a.den)
	}
	return addUnlike(a, b)
}

func addSmall(a, b Weight) (sum Weight, fits bool) {
	scaleA, scaleB := uint64(1), uint64(1)
	if a.den != b.den {
		common, rest := a.den, b.den
		for rest != 0 {
			common, rest = rest, common%rest
		}
		scaleA, scaleB = b.den/common, a.den/common
	}
	overDen, den := bits.Mul64(a.den, scaleA)
	overA, numA := bits.Mul64(a.num, scaleA)
	overB, numB := bits.Mul64(b.num, scaleB)
	num, carry := bits.Add64(numA, numB, 0)
	return Weight{num: num, den: den}, overDen|overA|overB|carry == 0
}

func addUnlike(a, b fraction) Weight {
	if a.den.Cmp(b.den) < 0 {
		a, b = b, a
	}
	// Most often one denominator divides the other, and the sum can share the larger.
	scaleB, rest := new(big.Int).QuoRem(a.den, b.den, new(big.Int))
	if rest.Sign() != 0 {
		common := new(big.Int).GCD(nil, nil, b.den, rest)
		scaleA := rest.Quo(b.den, common)
		scaleB.Quo(a.den, common)
		a = fraction{times(a.num, scaleA), times(a.den, scaleA)}
	}
	num := times(b.num, scaleB)
	return exactWeight(num.Add(num, a.num), a.den)
}

// Mul returns w × o.
func (w Weight) Mul(o Weight) Weight {
	switch {
	case w.isFloat() || o.isFloat():
		return floatWeight(w.Float() * o.Float())
	case w.isSmallOne():
		return o
	case o.isSmallOne():
		return w
	case w.large == nil && o.large == nil:
		overNum, num := bits.Mul64(w.num, o.num)
		overDen, den := bits.Mul64(w.den, o.den)
		if overNum|overDen == 0 {
			return Weight{num: num, den: den}
		}
	}
	a, b := w.fraction(), o.fraction()
	return Weight{large: &fraction{times(a.num, b.num), times(a.den, b.den)}}
}

// Div returns w / o, for an o that is not 0.
func (w Weight) Div(o Weight) Weight {
	switch {
	case w.isFloat() || o.isFloat():
		return floatWeight(w.Float() / o.Float())
	case o.isSmallOne():
		return w
	}
	a, b := w.fraction(), o.fraction()
	return exactWeight(times(a.num, b.den), times(a.den, b.num)).Reduced()
}

// Minus returns w - o, or 0 if that is not above 0.
func (w Weight) Minus(o Weight) Weight {
	switch {
	case o.IsZero():
		return w
	case w.isFloat() || o.isFloat():
		return floatWeight(max(w.Float()-o.Float(), 0))
	}
	difference := new(big.Rat).Sub(w.Rat(), o.Rat())
	if difference.Sign() <= 0 {
		return Weight{}
	}
	return exactWeight(difference.Num(), difference.Denom())
}

// Reduced returns w in lowest terms. It is for after a division, when the denominator is no longer a product of dice.
func (w Weight) Reduced() Weight {
	if w.isFloat() {
		return w
	}
	lowest := w.Rat()
	return exactWeight(lowest.Num(), lowest.Denom())
}

// Float returns w as a float, right to its last place or two.
func (w Weight) Float() float64 {
	switch {
	case w.large != nil:
		return quotient(w.large.num, w.large.den)
	case w.den != 0:
		return float64(w.num) / float64(w.den)
	}
	return math.Float64frombits(w.num)
}

// Rat returns w in lowest terms, or nil if w is a float. Zero belongs to both sorts, and gives 0.
func (w Weight) Rat() *big.Rat {
	switch {
	case w.IsZero():
		return new(big.Rat)
	case w.isFloat():
		return nil
	}
	f := w.fraction()
	return new(big.Rat).SetFrac(f.num, f.den)
}

// Cost returns the extra meter steps that arithmetic on w is worth: 0 for floats and small fractions.
func (w Weight) Cost() int {
	if w.large == nil {
		return 0
	}
	const allocating = 6
	words := w.large.den.BitLen()/64 + 1
	return allocating + words/2 + words*words/64
}

func times(a, b *big.Int) *big.Int { return new(big.Int).Mul(a, b) }

// quotient divides the leading bits, as num and den may each be too large for a float.
func quotient(num, den *big.Int) float64 {
	var top big.Int
	leading := func(n *big.Int) (float64, int) {
		shift := max(n.BitLen()-64, 0)
		return float64(top.Rsh(n, uint(shift)).Uint64()), shift
	}
	n, numShift := leading(num)
	d, denShift := leading(den)
	return math.Ldexp(n/d, numShift-denShift)
}
