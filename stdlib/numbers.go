package stdlib

import (
	"math/big"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

var numberFunctions = []Function{
	{"floor(number)", "Rounds down.", "floor(-7 / 2) → -4", onNumber(value.Floor)},
	{"ceil(number)", "Rounds up.", "ceil(7 / 2) → 4", onNumber(ceil)},
	{"round(number)", "Rounds to the nearest whole number, and a half away from zero.", "round(-5 / 2) → -3", onNumber(round)},
	{"abs(number)", "Drops the sign.", "abs(-3) → 3", onNumber(abs)},
	{"min(values…)", "The lowest of several values, or of one list.", "min(3, 1, 2) → 1", extreme(-1)},
	{"max(values…)", "The highest of several values, or of one list.", "max([3, 1, 2]) → 3", extreme(1)},
	{"clamp(number, low, high)", "The number, kept between two bounds.", "clamp(11, 2, 8) → 8", clamp},
	{"pow(number, times)", "The number multiplied by itself a whole number of times.", "pow(10, 3) → 1000", pow},
}

func onNumber(call func(value.Value) (value.Value, error)) func(*limit.Meter, []value.Value) (value.Value, error) {
	return func(meter *limit.Meter, args []value.Value) (value.Value, error) {
		if err := meter.Spend(args[0].Bytes()); err != nil {
			return value.Value{}, err
		}
		return call(args[0])
	}
}

// mirrored applies call to the negation of v, and negates the result.
func mirrored(call func(value.Value) (value.Value, error), v value.Value) (value.Value, error) {
	v, err := value.Sub(value.Int(0), v)
	if err == nil {
		v, err = call(v)
	}
	if err != nil {
		return value.Value{}, err
	}
	return value.Sub(value.Int(0), v)
}

func isNegative(v value.Value) bool {
	order, err := value.Compare(v, value.Int(0))
	return err == nil && order < 0
}

func ceil(v value.Value) (value.Value, error) { return mirrored(value.Floor, v) }

var half = value.Rat(big.NewRat(1, 2))

func round(v value.Value) (value.Value, error) {
	if isNegative(v) {
		return mirrored(round, v)
	}
	raised, err := value.Add(v, half)
	if err != nil {
		return value.Value{}, err
	}
	return value.Floor(raised)
}

func abs(v value.Value) (value.Value, error) {
	if isNegative(v) {
		return value.Sub(value.Int(0), v)
	}
	return value.Add(value.Int(0), v)
}

func extreme(direction int) func(*limit.Meter, []value.Value) (value.Value, error) {
	return func(meter *limit.Meter, args []value.Value) (value.Value, error) {
		if len(args) == 1 && args[0].Kind() != value.KindNumber {
			var err error
			args, err = listOf(meter, args[0])
			if err != nil {
				return value.Value{}, err
			}
		}
		if len(args) == 0 {
			return value.Value{}, diag.New(diag.Pos{}, diag.Range, "an empty list has no highest or lowest").
				WithFix("add a value to fall back on, like max([0] + list)")
		}
		best, err := indexOfExtreme(args, direction)
		if args[best].IsNone() {
			return value.Int(0), err
		}
		return args[best], err
	}
}

// indexOfExtreme returns the first of the highest, or for a direction of -1 the lowest.
func indexOfExtreme(values []value.Value, direction int) (int, error) {
	best := 0
	for i, v := range values {
		order, err := value.Compare(v, values[best])
		if err != nil {
			return 0, err
		}
		if order == direction {
			best = i
		}
	}
	return best, nil
}

func clamp(meter *limit.Meter, args []value.Value) (value.Value, error) {
	if order, err := value.Compare(args[1], args[2]); err == nil && order > 0 {
		return value.Value{}, diag.New(diag.Pos{}, diag.Range, "the low bound %s is above the high bound %s", args[1], args[2])
	}
	raised, err := extreme(1)(meter, args[:2])
	if err != nil {
		return value.Value{}, err
	}
	if order, err := value.Compare(raised, args[2]); err != nil || order <= 0 {
		return raised, err
	}
	return value.Add(value.Int(0), args[2])
}

func pow(meter *limit.Meter, args []value.Value) (value.Value, error) {
	if result, ok := smallPower(args[0], args[1]); ok {
		return value.Int(result), nil
	}
	base, ok := args[0].AsRat()
	if !ok {
		return value.Value{}, args[0].Mismatch("a number")
	}
	times, ok := args[1].AsInt()
	if !ok {
		return value.Value{}, args[1].Mismatch("a whole number")
	}
	const digitsPerBit = 0.30103
	power := new(big.Int).Abs(big.NewInt(times))
	count, _ := power.Float64()
	digits := float64(max(base.Num().BitLen(), base.Denom().BitLen())-1) * count * digitsPerBit
	if digits > float64(meter.Limits.Digits) {
		return value.Value{}, limit.Exceeded(meter.Limits.Digits, "digits in a number")
	}
	if err := meter.Spend(int(digits)); err != nil {
		return value.Value{}, err
	}
	result := value.Rat(new(big.Rat).SetFrac(new(big.Int).Exp(base.Num(), power, nil), new(big.Int).Exp(base.Denom(), power, nil)))
	if times < 0 {
		return value.Div(value.Int(1), result)
	}
	return result, nil
}

// smallPower is pow for a result of up to nine digits.
func smallPower(number, times value.Value) (result int64, ok bool) {
	const bound, mostTimes = 1e9, 30
	base, baseFits := number.AsInt()
	count, countFits := times.AsInt()
	ok = baseFits && countFits && -bound < base && base < bound && 0 <= count && count <= mostTimes
	for result = 1; ok && count > 0; count-- {
		result *= base
		ok = -bound < result && result < bound
	}
	return result, ok
}
