package table

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

// withNumberKeys returns the rows of a table of words, keyed by the column that holds their rolls or else by 1, 2, 3….
func (t *Table) withNumberKeys() (*Table, error) {
	g := grid{header: blankCells(1, t.KeyHeading.Pos), captions: slices.Concat(t.captions, []Cell{t.KeyHeading})}
	for _, row := range t.Rows {
		g.rows = append(g.rows, []Cell{row.Key.Cell})
	}
	for column, heading := range t.Headings {
		numbers, ranges := t.countNumbers(column)
		isRolls := namesDice(heading) || strings.EqualFold(heading.Text, "roll") || ranges > 0 && t.runsOn(column)
		if isRolls && numbers+ranges == len(t.Rows) && len(g.header) == 1 {
			g.header = []Cell{heading, t.KeyHeading}
			for i, row := range t.Rows {
				g.rows[i] = []Cell{row.Cells[column], row.Key.Cell}
			}
		}
	}
	if len(g.header) == 1 {
		for column, heading := range t.Headings {
			if numbers, ranges := t.countNumbers(column); 2*(numbers+ranges) > len(t.Rows) || namesDice(heading) {
				return nil, notRolled(heading.Pos, "its keys are words, and the column %s may or may not say how likely each is", heading.shown()).
					WithFix("if it does, move it to the front under dice or the heading weight; if not, deal the rows with draw")
			}
		}
	}
	keyed, err := new(faults).build(g)
	if err != nil {
		return nil, diag.All(err)[0]
	}
	if len(keyed.Rows) != len(t.Rows) || keyed.Weighted {
		return nil, notRolled(g.header[0].Pos, "its rolls are not in its first column").WithFix("move that column to the front")
	}
	return keyed, nil
}

// countNumbers returns how many cells of a column are numbers or percentages, and how many are ranges.
func (t *Table) countNumbers(column int) (numbers, ranges int) {
	for _, row := range t.Rows {
		cell := row.Cells[column]
		if _, isNumber := readNumber(strings.TrimSuffix(cell.Text, "%")); isNumber {
			numbers++
		} else if cell.holdsNumbers() {
			ranges++
		}
	}
	return numbers, ranges
}

func (t *Table) runsOn(column int) bool {
	rows := make([][]Cell, len(t.Rows))
	for i, row := range t.Rows {
		rows[i] = row.Cells[column:]
	}
	return keysRunOn(rows)
}
