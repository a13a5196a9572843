package value

import (
	"cmp"
	"math"
	"math/big"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A number has exactly one form: an int64, else a packed small fraction, else a big.Rat.

// smallBound keeps the cross products of two small fractions, and their sum, inside an int64.
const smallBound = 1 << 30

// Rat returns r as a number. The caller must not change r afterwards.
func Rat(r *big.Rat) Value {
	if r.Num().IsInt64() {
		if r.IsInt() {
			return Int(r.Num().Int64())
		}
		if num, den := r.Num().Int64(), r.Denom(); den.IsInt64() && isSmall(num) && isSmall(den.Int64()) {
			return Value{num<<32 | den.Int64(), &fractionBox}
		}
	}
	return Value{0, &box{kind: KindNumber, ref: r}}
}

// ParseNumber reads a decimal such as "12", "-3" or "0.6". Leading zeros mean nothing.
func ParseNumber(text string) (Value, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return Int(n), true
	}
	unsigned := strings.TrimPrefix(text, "-")
	if unsigned == text {
		unsigned = strings.TrimPrefix(text, "+")
	}
	whole, decimals, _ := strings.Cut(unsigned, ".")
	digits := whole + decimals
	if digits == "" || strings.Trim(digits, "0123456789") != "" {
		return Value{}, false
	}
	num, _ := new(big.Int).SetString(digits, 10)
	if text[0] == '-' {
		num.Neg(num)
	}
	den := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(len(decimals))), nil)
	return Rat(new(big.Rat).SetFrac(num, den)), true
}

func isSmall(n int64) bool { return -smallBound < n && n < smallBound }

// fraction returns num/den in lowest terms. den is not 0.
func fraction(num, den int64) Value {
	if den < 0 {
		num, den = -num, -den
	}
	a, b := max(num, -num), den // Euclid's algorithm leaves their greatest common divisor in a
	for b != 0 {
		a, b = b, a%b
	}
	num, den = num/a, den/a
	switch {
	case den == 1:
		return Int(num)
	case isSmall(num) && isSmall(den):
		return Value{num<<32 | den, &fractionBox}
	}
	return Rat(big.NewRat(num, den))
}

func (v Value) small() (num, den int64, ok bool) {
	if v.box == &fractionBox {
		return v.n >> 32, v.n & math.MaxUint32, true
	}
	n, ok := v.AsInt()
	return n, 1, ok && isSmall(n)
}

func (v Value) large() *big.Rat {
	if v.box == nil {
		return nil
	}
	r, _ := v.box.ref.(*big.Rat)
	return r
}

// AsRat returns any number, which the caller must not change. None counts as 0.
func (v Value) AsRat() (r *big.Rat, ok bool) {
	if n, ok := v.AsInt(); ok {
		return new(big.Rat).SetInt64(n), true
	}
	if num, den, ok := v.small(); ok {
		return big.NewRat(num, den), true
	}
	r = v.large()
	return r, r != nil
}

// AsFloat returns the float nearest to a number. None counts as 0.
func (v Value) AsFloat() (f float64, ok bool) {
	if num, den, ok := v.small(); ok {
		return float64(num) / float64(den), true
	}
	r, ok := v.AsRat()
	if ok {
		f, _ = r.Float64()
	}
	return f, ok
}

// IsWhole reports whether v is an integer of any size. None counts as 0.
func (v Value) IsWhole() bool {
	if r := v.large(); r != nil {
		return r.IsInt()
	}
	_, ok := v.AsInt()
	return ok
}

func bothRats(a, b Value) (x, y *big.Rat, err error) {
	x, ok := a.AsRat()
	if !ok {
		return nil, nil, a.Mismatch("a number")
	}
	y, ok = b.AsRat()
	if !ok {
		return nil, nil, b.Mismatch("a number")
	}
	return x, y, nil
}

func inRats(op func(z, x, y *big.Rat) *big.Rat, a, b Value) (Value, error) {
	x, y, err := bothRats(a, b)
	if err != nil {
		return Value{}, err
	}
	return Rat(op(new(big.Rat), x, y)), nil
}

func bothInts(a, b Value) (x, y int64, ok bool) {
	x, aIsInt := a.AsInt()
	y, bIsInt := b.AsInt()
	return x, y, aIsInt && bIsInt
}

func bothSmall(a, b Value) (an, ad, bn, bd int64, ok bool) {
	an, ad, aSmall := a.small()
	bn, bd, bSmall := b.small()
	return an, ad, bn, bd, aSmall && bSmall
}

// Add returns the sum of two numbers.
func Add(a, b Value) (Value, error) {
	if x, y, ok := bothInts(a, b); ok {
		sum := x + y
		if overflowed := (sum > x) != (y > 0); !overflowed {
			return Int(sum), nil
		}
	}
	if an, ad, bn, bd, ok := bothSmall(a, b); ok {
		return fraction(an*bd+bn*ad, ad*bd), nil
	}
	return inRats((*big.Rat).Add, a, b)
}

// Sub returns a - b.
func Sub(a, b Value) (Value, error) {
	if x, y, ok := bothInts(a, b); ok {
		difference := x - y
		if overflowed := (difference < x) != (y > 0); !overflowed {
			return Int(difference), nil
		}
	}
	if an, ad, bn, bd, ok := bothSmall(a, b); ok {
		return fraction(an*bd-bn*ad, ad*bd), nil
	}
	return inRats((*big.Rat).Sub, a, b)
}

// Mul returns a * b.
func Mul(a, b Value) (Value, error) {
	if an, ad, bn, bd, ok := bothSmall(a, b); ok {
		return fraction(an*bn, ad*bd), nil
	}
	return inRats((*big.Rat).Mul, a, b)
}

// Div returns a / b exactly.
func Div(a, b Value) (Value, error) {
	if n, ok := b.AsInt(); ok && n == 0 {
		return Value{}, diag.New(diag.Pos{}, diag.Range, "this divides by zero")
	}
	if an, ad, bn, bd, ok := bothSmall(a, b); ok {
		return fraction(an*bd, ad*bn), nil
	}
	return inRats((*big.Rat).Quo, a, b)
}

// Mod returns a - b * floor(a / b), which has the sign of b.
func Mod(a, b Value) (Value, error) {
	times, err := Div(a, b)
	if err == nil {
		times, err = Floor(times)
	}
	if err == nil {
		times, err = Mul(times, b)
	}
	if err != nil {
		return Value{}, err
	}
	return Sub(a, times)
}

// Floor rounds toward minus infinity.
func Floor(v Value) (Value, error) {
	if n, ok := v.AsInt(); ok {
		return Int(n), nil
	}
	if num, den, ok := v.small(); ok {
		// Go's division rounds toward zero, and a fraction always has a remainder.
		if num < 0 {
			return Int(num/den - 1), nil
		}
		return Int(num / den), nil
	}
	r, ok := v.AsRat()
	if !ok {
		return Value{}, v.Mismatch("a number")
	}
	return Rat(new(big.Rat).SetInt(new(big.Int).Div(r.Num(), r.Denom()))), nil
}

func compareNumbers(a, b Value) (int, error) {
	if x, y, ok := bothInts(a, b); ok {
		return cmp.Compare(x, y), nil
	}
	if an, ad, bn, bd, ok := bothSmall(a, b); ok {
		return cmp.Compare(an*bd, bn*ad), nil
	}
	x, y, err := bothRats(a, b)
	if err != nil {
		return 0, err
	}
	return x.Cmp(y), nil
}
