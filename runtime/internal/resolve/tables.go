package resolve

import (
	"math"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
)

// wholeRow stands for a column where the whole row is wanted.
const wholeRow = -1

// A column is one of a table's. A machine keeps the plain cells that it has found there for the commonest keys.
type column struct {
	table *model.Table
	index int
}

const lowestCommonKey, commonKeys = -8, 32

// cellOf compiles table[key].column.
//
//go:noinline
func (c *compiler) cellOf(t *model.Table, index int, row *model.Node) expr {
	found := c.m.cells[column{t, index}]
	if found == nil {
		found = new([commonKeys]value.Value)
		c.m.cells[column{t, index}] = found
	}
	s := &struct {
		column
		found *[commonKeys]value.Value
		key   operand
		m     *Machine
	}{column{t, index}, found, c.operand(row.Kids[1]), c.m}
	return func(f *frame) value.Value {
		key := s.key.in(f)
		n, isWhole := wholeIn(key)
		place := uint64(n - lowestCommonKey)
		if isWhole = isWhole && place < commonKeys; isWhole && !s.found[place].IsNone() && s.m.Trace == nil {
			return s.found[place]
		}
		cell := s.m.lookUp(s.table, key, s.index, &row.Pos)
		if isWhole && s.table.Formulas[s.table.Find(key)] == nil {
			s.found[place] = cell
		}
		return cell
	}
}

func (m *Machine) lookUp(t *model.Table, key value.Value, column int, pos *diag.Pos) value.Value {
	row := t.Find(key)
	if row < 0 {
		m.Fail(*pos, diag.New(*pos, diag.Table, "%s has no row for %s", t.Name(), key.Quoted()).WithNote(t.Pos, "the table"))
	}
	if m.Trace == nil {
		return m.row(t, row, column, pos)
	}
	told := m.Trace.Open(&trace.Node{Kind: trace.Stat, Label: t.Name() + "[" + key.Quoted() + "]"})
	if column != wholeRow {
		told.Label += "." + t.Headings[column].Text
	}
	told.Value = m.row(t, row, column, pos)
	m.Trace.Close()
	return told.Value
}

func (m *Machine) row(t *model.Table, row, column int, pos *diag.Pos) value.Value {
	if column != wholeRow || len(t.Headings) == 1 {
		return m.cell(t, row, max(column, 0))
	}
	m.checkAt(*pos, m.Meter.MakeList(len(t.Headings)))
	cells := make([]value.Value, len(t.Headings))
	for column := range cells {
		cells[column] = m.cell(t, row, column)
	}
	return m.sized(value.Record(t.Shape, cells), *pos)
}

func (m *Machine) cell(t *model.Table, row, column int) value.Value {
	if formulas := t.Formulas[row]; formulas != nil && formulas[column] != nil {
		m.cellsFilled++
		return m.Free(formulas[column])
	}
	return t.Rows[row].Cells[column].Value
}

func (m *Machine) rollTable(t *model.Table, pos diag.Pos) value.Value {
	if !t.Rolled {
		m.Fail(pos, t.NotRolled())
	}
	return m.lookUp(t, m.add(m.roll(t.Term, &pos), value.Int(t.Plus), &pos), wholeRow, &pos)
}

func keys(m *Machine, c Call) value.Value {
	t := As[*model.Table](m, c.Args[0], "table", c.Pos)
	keys := make([]value.Value, len(t.Rows))
	for i, row := range t.Rows {
		switch {
		case row.Key.Word:
			keys[i] = value.Text(row.Key.Text)
		case row.Key.Low == math.MinInt64:
			keys[i] = value.Int(row.Key.High)
		default:
			keys[i] = value.Int(row.Key.Low)
		}
	}
	return m.newList(keys, c.Pos)
}

func isRow(n *model.Node) bool {
	_, isTable := n.Ref.(*model.Table)
	return isTable && n.Op == model.Index
}
