package dealing

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/eval"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// dealtTable returns the table that draw or shuffle is given, or nil if it is given anything else.
// A text that names both a deck and a table means the deck.
func dealtTable(t *eval.Thread, v value.Value) *model.Table {
	thing := v.Thing()
	if v.Kind() == value.KindText {
		name := t.Rules.NameIn(v)
		if tables := t.Rules.Lookup(name, model.Is[*model.Table]); len(tables) == 1 && len(t.Rules.Lookup(name, model.Is[*model.Deck])) == 0 {
			thing = tables[0]
		}
	}
	table, _ := thing.(*model.Table)
	return table
}

// DrawnRows returns how many times each row of a table has been drawn since it was shuffled.
func DrawnRows(t *eval.Thread, table *model.Table) []int64 {
	requireKnown(t, &t.Tables[table.ID])
	drawn := make([]int64, len(table.Rows))
	counts, _ := t.Cache.Read(&t.Tables[table.ID]).AsList()
	for row, count := range counts {
		drawn[row], _ = count.AsInt()
	}
	return drawn
}

// SetDrawnRows stores what DrawnRows is to return.
func SetDrawnRows(t *eval.Thread, table *model.Table, drawn []int64) {
	var state value.Value
	if eval.SumOf(drawn) > 0 {
		counts := make([]value.Value, len(drawn))
		for row, count := range drawn {
			counts[row] = value.Int(count)
		}
		state = value.List(counts...)
	}
	t.Set(&t.Tables[table.ID], state)
}

// UndrawnRows returns how many more times each row can be drawn.
func UndrawnRows(t *eval.Thread, table *model.Table, pos diag.Pos) []int64 {
	if table.Copies == nil {
		t.Fail(pos, table.NotDealt())
	}
	t.Spend(len(table.Rows), pos)
	left := slices.Clone(table.Copies)
	for row, count := range DrawnRows(t, table) {
		left[row] -= count
	}
	return left
}

// RowsLeft returns how many more draws a table has.
func RowsLeft(t *eval.Thread, table *model.Table, pos diag.Pos) int64 {
	if dealer := DealerIn(t, &t.Tables[table.ID]); dealer != nil {
		return dealer.Left()
	}
	return eval.SumOf(UndrawnRows(t, table, pos))
}

// takeRow draws a row, and returns its index.
func takeRow(t *eval.Thread, table *model.Table, pos diag.Pos) int {
	if dealer := DealerIn(t, &t.Tables[table.ID]); dealer != nil {
		return dealer.Draw(nil)
	}
	left := UndrawnRows(t, table, pos)
	if eval.SumOf(left) == 0 {
		t.Fail(pos, diag.New(pos, diag.Range, "%s has no rows left to draw", table.Name()).WithFix("shuffle it when its .left is 0"))
	}
	row := eval.WeightedIndex(t, left, pos)
	drawn := DrawnRows(t, table)
	drawn[row]++
	SetDrawnRows(t, table, drawn)
	return row
}

func drawRow(t *eval.Thread, table *model.Table, pos diag.Pos) value.Value {
	row := takeRow(t, table, pos)
	t.Host.Changed()
	return eval.TellRow(t, trace.Node{Kind: trace.Roll, Label: "draw from " + table.Name(), Pos: pos}, func() value.Value {
		return eval.DealtRow(t, table, row, pos)
	})
}

func shuffleRows(t *eval.Thread, table *model.Table, inUse []value.Value, pos diag.Pos) {
	drawn := DrawnRows(t, table)
	stillOut := make([]int64, len(drawn))
	for _, v := range inUse {
		if row := drawnRowFor(t, table, drawn, v, pos); row >= 0 {
			drawn[row]--
			stillOut[row]++
		}
	}
	SetDrawnRows(t, table, stillOut)
	t.Note("shuffle", table.Name())
	t.Host.Changed()
}

// drawnRowFor returns the drawn row that gave v, or -1 if every such row is already back in the table.
func drawnRowFor(t *eval.Thread, table *model.Table, drawn []int64, v value.Value, pos diag.Pos) int {
	if v.IsNone() {
		return -1
	}
	t.Spend(len(table.Rows), pos)
	found := -1
	isKnown := false
	for row := range table.Rows {
		mayGive, surelyGives := rowGives(table, row, v)
		isKnown = isKnown || mayGive
		switch {
		case !mayGive || drawn[row] == 0:
		case surelyGives:
			return row
		case found >= 0 && table.RowName(found) != table.RowName(row):
			t.Fail(pos, diag.New(pos, diag.Table, "more than one row of %s could have given %s", table.Name(), v.Quoted()).
				WithFix("give the table a column of names, with nothing to fill in"))
		default:
			found = row
		}
	}
	if !isKnown {
		t.Failf(pos, diag.Table, "%s is not a row of %s", v.Quoted(), table.Name())
	}
	return found
}

// rowGives reports whether drawing a row can give v. A cell with a formula may have given anything.
func rowGives(table *model.Table, row int, v value.Value) (may, surely bool) {
	shape, fields, isRecord := v.AsRecord()
	switch {
	case table.ShapeWithKey != nil:
		if !isRecord || !slices.Equal(*shape, *table.ShapeWithKey) || !value.Identical(fields[0], table.Rows[row].Key.Value) {
			return false, false
		}
		fields = fields[1:] // in a file, several rows may have one key
	case len(table.Headings) == 1:
		fields = []value.Value{v}
	case !isRecord || !slices.Equal(*shape, *table.Shape):
		return false, false
	}
	formulas := table.Formulas[row]
	for column, cell := range table.Rows[row].Cells {
		isPlain := formulas == nil || formulas[column] == nil
		if isPlain && !value.Identical(fields[column], cell.Value) {
			return false, false
		}
	}
	return true, formulas == nil
}
