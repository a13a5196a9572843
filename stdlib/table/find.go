package table

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang/value"
)

const noRow = -1

// A span is a number key and its row.
type span struct {
	low, high int64
	row       int
}

// index prepares t for Find. It returns t, or else every fault gathered so far.
func (f *faults) index(t *Table) (*Table, error) {
	t.exact = map[string]int{}
	t.loose = map[string]int{}
	keyed := t.Rows
	if t.Weighted && !t.weightsAreKeys() {
		keyed = nil
	}
	var repeats []Key
	for i, row := range keyed {
		key := row.Key
		first, isRepeated := t.exact[key.Text]
		switch {
		case !key.Word:
			t.spans = append(t.spans, span{key.Low, key.High, i})
		case !isRepeated:
			t.addWord(key.Text, i)
		case key.isFiller() && t.origin != inRules:
			// A dash marks a row that no roll gives.
		case !t.forgivesSlips():
			f.clash(t.Rows[first].Key, key)
		default:
			// A file's first column may be a kind or a group, and its rows can still be rolled.
			t.addWord(key.Text, noRow)
			repeats = append(repeats, key)
		}
	}
	if repeats != nil {
		f.warn(repeats[0].Pos, "the key %s is repeated, so its rows can be rolled but not looked up", repeats[0].shown()).
			fix("give each row a key of its own, or number the rows in a new first column")
	}
	slices.SortFunc(t.spans, func(a, b span) int { return cmp.Or(cmp.Compare(a.low, b.low), cmp.Compare(a.row, b.row)) })
	var furthest span
	for i, s := range t.spans {
		if i > 0 && s.low <= furthest.high {
			f.clash(t.Rows[min(s.row, furthest.row)].Key, t.Rows[max(s.row, furthest.row)].Key)
		}
		if i == 0 || s.high > furthest.high {
			furthest = s
		}
	}
	if err := f.err(); err != nil {
		return nil, err
	}
	t.Warnings = f.warnings
	return t, nil
}

func (t *Table) addWord(word string, row int) {
	t.exact[word] = row
	name := looseName(word)
	if _, shared := t.loose[name]; shared || name == "" {
		row = noRow
	}
	t.loose[name] = row
}

func (f *faults) clash(first, second Key) {
	if first.Low == second.Low && first.High == second.High {
		f.add(second.Pos, "the key %s is repeated", second.shown()).
			fix("change or remove one of the two rows").note(first.Pos, "its first row is here")
		return
	}
	both := rangeText(max(first.Low, second.Low), min(first.High, second.High))
	f.add(second.Pos, "the keys %s and %s overlap: both hold %s", first.shown(), second.shown(), both).
		fix("change one of them, so that each number has one row").note(first.Pos, "the other row is here")
}

func isPicture(r rune) bool { return unicode.Is(unicode.So, r) }

// looseName is value.Fold, but keeps the marks that tell Q♥ from Q♠, and A+ from A-.
func looseName(word string) string {
	name := value.Fold(word)
	if strings.ContainsFunc(word, isPicture) {
		name += strings.Map(func(r rune) rune {
			if isPicture(r) {
				return r
			}
			return -1
		}, word)
	}
	return name + word[len(strings.TrimRight(word, "+-")):]
}

// Find returns the index of the row for a key, or -1.
//
// A number finds the number key that holds it, and none counts as 0. A text, a truth value or a thing's name finds
// the word key that is spelled the same, or else the only one that differs in no more than case, spaces and
// punctuation. Failing that, a [value.Alias] finds the first word that it matches, as the card Q♥ finds QH.
func (t *Table) Find(key value.Value) int {
	if n, ok := key.AsInt(); ok {
		return t.findNumber(n, n)
	}
	switch key.Kind() {
	case value.KindNumber:
		return t.findNumber(wholesAround(key))
	case value.KindText, value.KindBool:
		return t.findWord(key.String())
	case value.KindThing:
		return t.findThing(key)
	}
	return noRow
}

// wholesAround returns the whole numbers on either side of a fraction, or the open end that a huge number lies in.
func wholesAround(number value.Value) (below, above int64) {
	floor, _ := value.Floor(number)
	if n, ok := floor.AsInt(); ok && n != openHigh {
		return n, n + 1
	}
	if huge, _ := number.AsRat(); huge.Sign() < 0 {
		return openLow, openLow
	}
	return openHigh, openHigh
}

// findNumber returns the row that holds all of low to high.
func (t *Table) findNumber(low, high int64) int {
	if i := t.spanReaching(high); i < len(t.spans) && t.spans[i].low <= low {
		return t.spans[i].row
	}
	return noRow
}

// spanReaching returns the place of the first span that ends at n or later.
// The binary search is written out because slices.BinarySearchFunc makes a call at every step, which is slower.
func (t *Table) spanReaching(n int64) int {
	from, to := 0, len(t.spans)
	for from < to {
		if middle := (from + to) >> 1; t.spans[middle].high < n {
			from = middle + 1
		} else {
			to = middle
		}
	}
	return from
}

func (t *Table) findWord(word string) int {
	if row, ok := t.exact[word]; ok {
		return row
	}
	if row, ok := t.loose[looseName(word)]; ok {
		return row
	}
	return noRow
}

func (t *Table) findThing(thing value.Value) int {
	row := t.findWord(thing.String())
	if alias, ok := value.As[value.Alias](thing); ok && row == noRow {
		return slices.IndexFunc(t.Rows, func(r Row) bool { return r.Key.Word && alias.Matches(r.Key.Value) })
	}
	return row
}
