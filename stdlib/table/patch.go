package table

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
)

// Patched returns t with the rows of patch merged in, or patch itself if their headings differ.
// Neither table changes.
//
// A patch row takes its keys away from the old rows, splitting a range if need be, and stands where the first of
// them stood. Rows with new keys come last. The spelling and order of the value headings do not count, and stay t's.
func (t *Table) Patched(patch *Table) (*Table, error) {
	columns, same := t.columnsIn(patch)
	if !same {
		return patch, nil
	}
	m := merge{patch: patch, columns: columns, placed: make([]bool, len(patch.Rows))}
	replacements := t.wordsReplacedBy(patch)
	hasNoKeys := t.Weighted && !t.weightsAreKeys() || patch.Weighted && !patch.weightsAreKeys()
	if hasNoKeys && t.Weighted != patch.Weighted {
		return patch, nil
	}
	if hasNoKeys {
		replacements = t.valuesReplacedBy(patch, columns[0])
	}
	for i, old := range t.Rows {
		if row, replaced := replacements[i]; replaced {
			m.place(row)
		} else if old.Key.Word || hasNoKeys {
			m.rows = append(m.rows, old)
		} else {
			m.cut(old)
		}
	}
	for row := range patch.Rows {
		m.place(row)
	}
	return new(faults).index(&Table{
		KeyHeading: t.KeyHeading,
		Headings:   t.Headings,
		Rows:       m.rows,
		Weighted:   t.Weighted && patch.Weighted,
		origin:     max(t.origin, patch.origin),
		captions:   t.captions,
		prose:      t.prose,
	})
}

// columnsIn returns where patch has each of t's value columns, if the two have the same headings.
func (t *Table) columnsIn(patch *Table) (columns []int, same bool) {
	if len(t.Headings) != len(patch.Headings) || !sameKeyHeading(t, patch) {
		return nil, false
	}
	var names Table
	names.exact = map[string]int{}
	names.loose = map[string]int{}
	for i, heading := range patch.Headings {
		names.addWord(heading.Text, i)
	}
	taken := make([]bool, len(t.Headings))
	for _, heading := range t.Headings {
		column := names.findWord(heading.Text)
		if column == noRow || taken[column] {
			return nil, false
		}
		columns = append(columns, column)
		taken[column] = true
	}
	return columns, true
}

func sameKeyHeading(a, b *Table) bool {
	aTerm, aPlus, aRolls := a.Dice()
	bTerm, bPlus, bRolls := b.Dice()
	if aRolls || bRolls {
		return plainDie(aTerm) == plainDie(bTerm) && aPlus == bPlus
	}
	return looseName(a.KeyHeading.Text) == looseName(b.KeyHeading.Text)
}

// wordsReplacedBy maps t's rows with word keys to the rows of patch that replace them.
func (t *Table) wordsReplacedBy(patch *Table) map[int]int {
	replacements := map[int]int{}
	for i, row := range patch.Rows {
		if old := t.findWord(row.Key.Text); row.Key.Word && old != noRow {
			replacements[old] = i
		}
	}
	return replacements
}

// valuesReplacedBy maps t's rows to the rows of patch that have their first value in a column.
func (t *Table) valuesReplacedBy(patch *Table, column int) map[int]int {
	rowWith := map[string]int{}
	for i, row := range patch.Rows {
		rowWith[row.Cells[column].Text] = i
	}
	replacements := map[int]int{}
	for i, old := range t.Rows {
		if row, ok := rowWith[old.Cells[0].Text]; ok {
			replacements[i] = row
		}
	}
	return replacements
}

// A merge gathers the rows of a patched table.
type merge struct {
	patch   *Table
	columns []int
	placed  []bool
	rows    []Row
}

// place adds a row of the patch, unless it is there already.
func (m *merge) place(row int) {
	if m.placed[row] {
		return
	}
	m.placed[row] = true
	from := m.patch.Rows[row]
	cells := slices.Clone(from.Cells)
	for i, column := range m.columns {
		cells[i] = from.Cells[column]
	}
	m.rows = append(m.rows, Row{Key: from.Key, Cells: cells})
}

// cut adds what the patch leaves of an old row with a number key, and the patch rows that take the rest.
func (m *merge) cut(old Row) {
	low, high := old.Key.Low, old.Key.High
	for _, s := range m.patch.spans[m.patch.spanReaching(low):] {
		if s.low > high {
			break
		}
		if s.low > low {
			m.keep(old, low, s.low-1)
		}
		m.place(s.row)
		if s.high >= high {
			return
		}
		low = s.high + 1
	}
	m.keep(old, low, high)
}

func (m *merge) keep(old Row, low, high int64) {
	if key := &old.Key; low != key.Low || high != key.High {
		key.Low, key.High = low, high
		key.Text = rangeText(low, high)
		key.Value = value.Text(key.Text)
		if low == high {
			key.Value = value.Int(low)
		}
	}
	m.rows = append(m.rows, old)
}
