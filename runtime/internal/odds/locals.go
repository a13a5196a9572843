package odds

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
)

// Locals are the variables and steps that a block may change.
type Locals [2][]value.Value

// savedLocals are those of one outcome. An action has many, of which few differ, so the outcomes of a part share the rest.
type savedLocals struct {
	usual     []value.Value
	different []local
}

type local struct {
	index int
	value value.Value
}

func (l Locals) all() []value.Value { return slices.Concat(l[0], l[1]) }

func (l Locals) restore(saved savedLocals) {
	copy(l[0], saved.usual)
	copy(l[1], saved.usual[len(l[0]):])
	for _, d := range saved.different {
		if d.index < len(l[0]) {
			l[0][d.index] = d.value
		} else {
			l[1][d.index-len(l[0])] = d.value
		}
	}
}

// locals encodes those that are not as usual, and lists them in k.different.
func (k *keyer) locals(l Locals, usual []value.Value) {
	k.different = k.different[:0]
	index := 0
	for _, values := range l {
		for _, v := range values {
			// What is inside a list or a thing may have changed, even if it is the usual one.
			isPlain := v.Kind() <= value.KindText
			isUsual := v == usual[index] || isPlain && value.Identical(v, usual[index])
			if !isUsual || !isPlain {
				k.tagged(':', uint64(index))
				k.value(v)
			}
			if !isUsual {
				k.different = append(k.different, local{index, v})
			}
			index++
		}
	}
}
