package dist

import (
	"math"
	"math/big"
	"math/bits"
)

// An arithmetic is how chances are held while a term is worked out: as floats, or as counts of ways over a
// denominator that a whole poly shares. Its methods work on whole rows, so that the inner loops make no interface calls.
type arithmetic[T any] interface {
	// Ratio returns num/den as a chance and its denominator, which is nil for floats.
	Ratio(num, den *big.Int) (T, *big.Int)
	Weight(chance *T, den *big.Int) Weight
	Negligible(chance *T) bool
	IsOne(chance *T) bool

	// AddScaled adds src × by to dst, and returns the steps that took.
	AddScaled(dst, src []T, by *T) float64
	// Cost estimates the steps of one multiply-and-add of counts with these many bits.
	Cost(bitsA, bitsB float64) float64

	// Split shares n dice between one face, of chance hit, and the faces still to come, of chance miss.
	// It sets exactly[c] to the factor for c hits, which later splits of the other dice complete,
	// and returns the finished factor for len(exactly) or more hits, with the steps taken.
	Split(exactly []T, n int, hit, miss *T) (more T, steps float64)
}

// underflow is the chance below which a float counts as 0. It stays clear of subnormals, which are slow.
const underflow = 1e-305

type floats struct{}

func (floats) Ratio(num, den *big.Int) (float64, *big.Int) { return quotient(num, den), nil }
func (floats) Weight(chance *float64, _ *big.Int) Weight   { return floatWeight(*chance) }
func (floats) Negligible(chance *float64) bool             { return *chance < underflow }
func (floats) IsOne(chance *float64) bool                  { return *chance == 1 }
func (floats) Cost(_, _ float64) float64                   { return 1.0 / 24 }

func (f floats) AddScaled(dst, src []float64, by *float64) float64 {
	factor := *by
	least := underflow / factor
	from, to := 0, len(src)
	for from < to && src[from] < least {
		from++
	}
	for from < to && src[to-1] < least {
		to--
	}
	dst = dst[from:to]
	for i, chance := range src[from:to] {
		dst[i] += chance * factor
	}
	return 0.5 + float64(len(src))*f.Cost(0, 0)
}

// Split gives binomial chances. It works outward from the likeliest count and then divides by the total,
// since the usual powers and factorials leave the range of a float.
func (floats) Split(exactly []float64, n int, hit, miss *float64) (more, steps float64) {
	clear(exactly)
	if *miss == 0 {
		return 1, 1
	}
	odds := *hit / *miss
	likeliest := min(n, int(float64(n+1)**hit/(*hit+*miss)))
	var total float64
	record := func(c int, chance float64) {
		if c < len(exactly) {
			exactly[c] = chance
		} else {
			more += chance
		}
		total += chance
		steps += 0.25
	}
	record(likeliest, 1)
	for c, chance := likeliest, 1.0; c < n && chance > underflow; c++ {
		chance *= odds * float64(n-c) / float64(c+1)
		record(c+1, chance)
	}
	for c, chance := likeliest, 1.0; c > 0 && chance > underflow; c-- {
		chance *= float64(c) / (odds * float64(n-c+1))
		record(c-1, chance)
	}
	for c := range exactly {
		exactly[c] /= total
	}
	return more / total, steps
}

type counts struct{ product big.Int }

var bigOne = big.NewInt(1)

func (*counts) Ratio(num, den *big.Int) (big.Int, *big.Int) { return *new(big.Int).Set(num), den }
func (*counts) Weight(ways, den *big.Int) Weight            { return exactWeight(ways, den) }
func (*counts) Negligible(ways *big.Int) bool               { return ways.Sign() == 0 }
func (*counts) IsOne(ways *big.Int) bool                    { return ways.Cmp(bigOne) == 0 }

func (*counts) Cost(bitsA, bitsB float64) float64 {
	a, b := bitsA/64+1, bitsB/64+1
	return 0.7 + (a*b+a+b)/60
}

func (c *counts) AddScaled(dst, src []big.Int, by *big.Int) float64 {
	const short = 32 // word products; beyond this math/big's assembly repays its overhead
	size := 0
	factor := by.Bits()
	for i := range src {
		words := src[i].Bits()
		size = max(size, len(words))
		switch {
		case len(words) == 0:
		case len(words)*len(factor) <= short:
			dst[i].SetBits(addProduct(dst[i].Bits(), words, factor))
		default:
			dst[i].Add(&dst[i], c.product.Mul(&src[i], by))
		}
	}
	return float64(len(src)) * c.Cost(float64(size*bits.UintSize), float64(by.BitLen()))
}

// addProduct adds a × b to sum in place. On numbers of a few words, Mul and Add spend longer getting ready than working.
func addProduct(sum, a, b []big.Word) []big.Word {
	had := len(sum)
	need := max(len(sum), len(a)+len(b)) + 1
	if cap(sum) < need {
		sum = append(make([]big.Word, 0, need+2), sum...)
	}
	sum = sum[:need]
	for i := had; i < need; i++ {
		sum[i] = 0
	}
	for at, digit := range b {
		var carry uint
		for _, word := range a {
			high, low := bits.Mul(uint(word), uint(digit))
			low, over := bits.Add(low, uint(sum[at]), 0)
			high, _ = bits.Add(high, 0, over)
			low, over = bits.Add(low, carry, 0)
			sum[at], carry = big.Word(low), high+over
			at++
		}
		for ; carry != 0; at++ {
			var low uint
			low, carry = bits.Add(uint(sum[at]), carry, 0)
			sum[at] = big.Word(low)
		}
	}
	return sum
}

// Split gives C(n, c) × hit^c, and takes the ways of fewer hits from all the ways there are.
func (c *counts) Split(exactly []big.Int, n int, hit, miss *big.Int) (more big.Int, steps float64) {
	var fewer, factor big.Int
	exactly[0].SetInt64(1)
	for i := range exactly {
		if i > 0 {
			c.product.Mul(&exactly[i-1], hit)
			exactly[i].Mul(&c.product, factor.SetInt64(int64(n-i+1)))
			exactly[i].Quo(&exactly[i], factor.SetInt64(int64(i)))
		}
		fewer.Add(c.product.Mul(&fewer, miss), &exactly[i])
	}
	all := raise(factor.Add(hit, miss), n)
	more.Sub(all, times(&fewer, raise(miss, n-len(exactly)+1)))
	size := float64(all.BitLen())
	steps = 10 + c.Cost(size, size)/2 + 4*float64(len(exactly))*c.Cost(float64(fewer.BitLen()), float64(hit.BitLen()))
	return more, steps
}

// raise returns base^n; a nil denominator stays nil.
func raise(base *big.Int, n int) *big.Int {
	if base == nil {
		return nil
	}
	return new(big.Int).Exp(base, big.NewInt(int64(n)), nil)
}

// bitsOf measures a denominator; floats have none.
func bitsOf(den *big.Int) float64 {
	switch {
	case den == nil:
		return 0
	case den.IsUint64():
		return math.Log2(float64(den.Uint64()))
	}
	return float64(den.BitLen())
}
