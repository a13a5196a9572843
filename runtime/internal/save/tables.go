package save

import (
	"fmt"

	"github.com/cowl-lang/cowl/runtime/internal/dealing"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A DrawnRow is a row of a table that is out until the next shuffle.
type DrawnRow struct {
	Name  string `json:"name"` // which finds it again after the table is edited
	Row   int    `json:"row"`  // counted from 1, which tells rows of one name apart
	Times int64  `json:"times"`
}

func (c *capturer) tables() {
	c.Tables = map[string][]DrawnRow{}
	for _, table := range c.game.Rules.Tables {
		if c.game.Tables[table.ID].Value.IsNone() {
			continue
		}
		name := nameOf(table).Name
		for row, times := range dealing.DrawnRows(c.game.Thread, table) {
			if times > 0 {
				c.Tables[name] = append(c.Tables[name], DrawnRow{Name: table.RowName(row), Row: row + 1, Times: times})
			}
		}
	}
}

func (r *restorer) tables() {
	for _, name := range sortedNames(r.Tables) {
		table, ok := declared[*model.Table](r.game.Rules, Name{Noun: "table", Name: name})
		if !ok || table.Copies == nil {
			r.report(Misfit, place{name: "the rows drawn from " + name}, "the rules no longer deal that table")
			continue
		}
		r.drawRows(table, r.Tables[name])
	}
}

func (r *restorer) drawRows(table *model.Table, saved []DrawnRow) {
	rowsNamed := map[string][]int{}
	for row := range table.Rows {
		name := table.RowName(row)
		rowsNamed[name] = append(rowsNamed[name], row)
	}
	drawn := make([]int64, len(table.Rows))
	for _, out := range saved {
		r.require(out.Times > 0 && out.Row > 0)
		unplaced := out.Times
		take := func(row int) {
			times := min(unplaced, table.Copies[row]-drawn[row])
			drawn[row] += times
			unplaced -= times
		}
		if row := out.Row - 1; row < len(table.Rows) && table.RowName(row) == out.Name {
			take(row)
		}
		for rows := rowsNamed[out.Name]; unplaced > 0 && len(rows) > 0; rows = rows[1:] {
			take(rows[0])
		}
		if unplaced > 0 {
			at := place{name: fmt.Sprintf("%q, drawn from %s", out.Name, table.Name())}
			r.report(Misfit, at, "the table no longer has that row, or has fewer of it")
		}
	}
	dealing.SetDrawnRows(r.game.Thread, table, drawn)
}
