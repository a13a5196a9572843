package eval

import (
	"math"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// WholeRow stands for a column where the whole row is wanted.
const WholeRow = -1

// LookUp returns a table's row for a key, or one column of it.
func (t *Thread) LookUp(table *model.Table, key value.Value, column int, pos diag.Pos) value.Value {
	t.NoteNames(key)
	row := table.Find(key)
	if row < 0 {
		t.Fail(pos, diag.New(pos, diag.Table, "%s has no row for %s", table.Name(), key.Quoted()).WithNote(table.Pos, "the table"))
	}
	if t.Trace == nil {
		return rowOf(t, table, row, column, pos)
	}
	told := trace.Node{Kind: trace.Stat, Label: table.Name() + "[" + key.Quoted() + "]"}
	if column != WholeRow {
		told.Label += "." + table.Headings[column].Text
	}
	return TellRow(t, told, func() value.Value { return rowOf(t, table, row, column, pos) })
}

// TellRow returns the row that read gives. In a trace, the rolls in its cells go inside the node.
func TellRow(t *Thread, node trace.Node, read func() value.Value) value.Value {
	if t.Trace == nil {
		return read()
	}
	told := t.Trace.Open(new(node))
	told.Value = read()
	t.Trace.Close()
	return told.Value
}

func rowOf(t *Thread, table *model.Table, row, column int, pos diag.Pos) value.Value {
	if column != WholeRow || len(table.Headings) == 1 {
		return cellOf(t, table, row, max(column, 0))
	}
	t.CheckAt(pos, t.Meter.MakeList(len(table.Headings)))
	cells := make([]value.Value, len(table.Headings))
	for column := range cells {
		cells[column] = cellOf(t, table, row, column)
	}
	return t.Sized(value.Record(table.Shape, cells), pos)
}

func cellOf(t *Thread, table *model.Table, row, column int) value.Value {
	if formulas := table.Formulas[row]; formulas != nil && formulas[column] != nil {
		t.cellsFilled++
		return t.Free(formulas[column])
	}
	return table.Rows[row].Cells[column].Value
}

// Column compiles table[key].column, where row is table[key]. It keeps the plain cells that it finds for the commonest keys.
func (c *Compiler) Column(row *model.Node, column int) Expr {
	const lowestKey = -16
	s := &struct {
		t     *Thread
		key   Operand
		found [48]value.Value
	}{t: c.t, key: c.Operand(row.Kids[1])}
	return func(f *Frame) value.Value {
		key := s.key.In(f)
		n, isSmall := Small(key)
		place := uint64(n - lowestKey)
		isCommon := isSmall && place < uint64(len(s.found))
		if isCommon && !s.found[place].IsNone() && s.t.Trace == nil {
			return s.found[place]
		}
		table := row.Table()
		cell := s.t.LookUp(table, key, column, row.Pos)
		if isCommon && !s.t.Cache.IsOff && table.Formulas[table.Find(key)] == nil {
			s.found[place] = cell
		}
		return cell
	}
}

func rollTable(t *Thread, table *model.Table, pos diag.Pos) value.Value {
	if table.Unrollable != nil {
		t.Fail(pos, table.NotRolled())
	}
	if table.Chances != nil {
		row := WeightedIndex(t, table.Chances, pos)
		return TellRow(t, trace.Node{Kind: trace.Roll, Label: "weighted roll on " + table.Name(), Pos: pos}, func() value.Value {
			return DealtRow(t, table, row, pos)
		})
	}
	total := value.Int(table.Roll.Plus)
	for _, term := range table.Roll.Terms {
		total = t.Add(total, t.roll(term, pos), pos)
	}
	if table.Roll.Keys == table.Table {
		return t.LookUp(table, total, WholeRow, pos)
	}
	row := table.Roll.Keys.Find(total)
	if row < 0 {
		t.Failf(pos, diag.Table, "%s has no row for %s", table.Name(), total)
	}
	return TellRow(t, trace.Node{Kind: trace.Stat, Label: table.Name() + "[" + table.Rows[row].Key.Value.Quoted() + "]"}, func() value.Value {
		return DealtRow(t, table, row, pos)
	})
}

func keys(t *Thread, c Call) value.Value {
	table := As[*model.Table](t, c.Args[0], "table", *c.At)
	keys := make([]value.Value, len(table.Rows))
	for i, row := range table.Rows {
		switch {
		case table.Weighted:
			keys[i] = row.Key.Value
		case row.Key.Word:
			keys[i] = value.Text(row.Key.Text)
		case row.Key.Low == math.MinInt64:
			keys[i] = value.Int(row.Key.High)
		default:
			keys[i] = value.Int(row.Key.Low)
		}
	}
	return t.NewList(keys, *c.At)
}

// DealtRow returns a row as draw gives it.
func DealtRow(t *Thread, table *model.Table, row int, pos diag.Pos) value.Value {
	if table.ShapeWithKey == nil {
		return rowOf(t, table, row, WholeRow, pos)
	}
	t.CheckAt(pos, t.Meter.MakeList(len(*table.ShapeWithKey)))
	fields := []value.Value{table.Rows[row].Key.Value}
	for column := range table.Headings {
		fields = append(fields, cellOf(t, table, row, column))
	}
	return t.Sized(value.Record(table.ShapeWithKey, fields), pos)
}
