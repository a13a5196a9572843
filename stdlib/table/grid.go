package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A grid is a table as it is laid out in print. Its methods undo the layout.
type grid struct {
	header       []Cell   // all blank if it has none
	rows         [][]Cell // as wide as the header; nil for one that has been reported as faulty
	captions     []Cell   // the title and other lines above it
	prose        []Cell   // all the text before it on its page
	origin       origin
	isMarkdown   bool
	isUnnumbered bool   // its keys are only its rows' places
	wantedColumn string // may be the heading of the only column to keep
}

// An origin is where a table was written. The further from the rules, the more ways it may be laid out.
type origin uint8

const (
	inRules origin = iota
	inSheet
	onPage // where nobody chose its headings to be used as names
)

func (c Cell) isBlank() bool { return c.Text == "" }

// isFiller reports whether a cell is blank, or holds only the dash that stands for nothing.
func (c Cell) isFiller() bool { return strings.Trim(c.Text, "-–—") == "" }

func allBlank(cells []Cell) bool {
	return !slices.ContainsFunc(cells, func(c Cell) bool { return !c.isBlank() })
}

func blankCells(count int, pos diag.Pos) []Cell { return slices.Repeat([]Cell{{Pos: pos}}, count) }

// holdsNumbers reports whether a cell would be read as one or more number keys.
func (c Cell) holdsNumbers() bool { return len(readSpans(withoutEmphasis(c.Text))) > 0 }

// tidy leaves one row for each result, with its key first, under headings that all have names.
func (g *grid) tidy() {
	g.dropBlankRows()
	g.raiseHeadings()
	if g.origin == onPage {
		g.dropSubheadings()
	}
	if g.isMarkdown {
		g.dropMarkup()
	}
	for i, heading := range g.header {
		g.header[i] = unstyled(heading)
	}
	g.dropColumns(g.isSpacer)
	g.dropColumns(g.repeatsKeys)
	if g.origin != inRules && !slices.ContainsFunc(g.rows, isFaulty) {
		g.undoLayout()
	} else {
		g.stackParts()
	}
	g.bringKeysForward()
	if len(g.header) == 1 {
		g.numberRows()
	}
	for _, row := range g.rows {
		if row != nil {
			row[0] = unstyled(row[0])
		}
	}
	g.readOpenEnds()
	g.nameColumns()
}

func isFaulty(row []Cell) bool { return row == nil }

func (g *grid) dropBlankRows() {
	g.rows = slices.DeleteFunc(g.rows, func(row []Cell) bool { return row != nil && allBlank(row) })
}

func (g *grid) dropMarkup() {
	for _, row := range append([][]Cell{g.header}, g.rows...) {
		for i, cell := range row {
			row[i] = asDisplayed(cell)
		}
	}
	g.dropBlankRows()
}

// readOpenEnds reads a key such as "6-" as the rest of the numbers, if it lies beyond all the other keys on one side.
func (g *grid) readOpenEnds() {
	for _, row := range g.rows {
		if row == nil {
			continue
		}
		digits, isOpen := strings.CutSuffix(plainSigns(row[0].Text), "-")
		if !isOpen || !isNumberKey(digits) {
			continue
		}
		end := readSpans(digits)[0]
		var above, below bool
		for _, other := range g.rows {
			if other != nil && other[0].holdsNumbers() {
				above = above || lowOf(other[0]) > end.low
				below = below || lowOf(other[0]) < end.low
			}
		}
		switch {
		case above && !below:
			row[0] = newCell(digits+" or less", row[0].Pos)
		case below && !above:
			row[0] = newCell(digits+"+", row[0].Pos)
		default:
			return
		}
	}
}

// bringKeysForward moves the one column that is headed by dice to the front, if the first repeats itself and so holds no keys.
func (g *grid) bringKeysForward() {
	column := slices.IndexFunc(g.header, namesDice)
	if column < 1 || slices.ContainsFunc(g.header[column+1:], namesDice) || isWeightHeading(g.header[0]) {
		return
	}
	seen := map[string]bool{}
	areKeys := g.everyRow(func(row []Cell) bool {
		isNew := !seen[row[0].Text]
		seen[row[0].Text] = true
		return isNew
	})
	if areKeys || !g.everyRow(func(row []Cell) bool { return row[column].holdsNumbers() }) {
		return
	}
	for _, row := range append([][]Cell{g.header}, g.rows...) {
		if row != nil {
			key := row[column]
			copy(row[1:], row[:column])
			row[0] = key
		}
	}
}

// nameColumns names by its place each column that has no heading or, on a page, one that an earlier column has.
func (g *grid) nameColumns() {
	taken := map[string]bool{}
	for i, heading := range g.header {
		name := strings.ToLower(heading.Text)
		if heading.isBlank() || g.origin == onPage && taken[name] {
			g.header[i] = newCell(placeName(i), heading.Pos)
		}
		taken[name] = true
	}
}

func placeName(column int) string { return "column" + strconv.Itoa(column+1) }

// raiseHeadings finds headings that stand in the first row: under blank ones, as some editors leave them, or under a title.
func (g *grid) raiseHeadings() {
	if len(g.rows) < 2 || g.rows[0] == nil || g.rows[1] == nil {
		return
	}
	first, second := g.rows[0], g.rows[1]
	if len(first) == 1 || first[0].holdsNumbers() {
		return
	}
	isUnderTitle := g.origin == onPage && !namesDice(g.header[0]) && namesDice(first[0]) && second[0].holdsNumbers()
	isUnderBlanks := allBlank(g.header) && (second[0].holdsNumbers() || isBold(first) && !isBold(second))
	if !isUnderTitle && !isUnderBlanks {
		return
	}
	if !allBlank(g.header) {
		g.captions = append(slices.Clip(g.captions), joined(g.header, " "))
	}
	g.header = first
	g.rows = g.rows[1:]
}

func isBold(row []Cell) bool {
	return !slices.ContainsFunc(row, func(c Cell) bool { return !c.isBlank() && !strings.HasPrefix(c.Text, "**") })
}

func (g *grid) dropColumns(isUnwanted func(column int) bool) {
	for column := len(g.header) - 1; column >= 0 && len(g.header) > 1; column-- {
		if !isUnwanted(column) {
			continue
		}
		g.header = slices.Delete(g.header, column, column+1)
		for i, row := range g.rows {
			if row != nil {
				g.rows[i] = slices.Delete(row, column, column+1)
			}
		}
	}
}

// everyRow reports whether something holds for all the rows that are not faulty.
func (g *grid) everyRow(holds func(row []Cell) bool) bool {
	return !slices.ContainsFunc(g.rows, func(row []Cell) bool { return row != nil && !holds(row) })
}

func (g *grid) isSpacer(column int) bool {
	return g.header[column].isBlank() && g.everyRow(func(row []Cell) bool { return row[column].isBlank() })
}

// repeatsKeys reports whether a column is the first one over again, heading and all.
func (g *grid) repeatsKeys(column int) bool {
	return column > 0 && g.header[column].Text == g.header[0].Text &&
		g.everyRow(func(row []Cell) bool { return row[column].Text == row[0].Text })
}

// stackParts puts one under another the halves, or more parts, that are printed side by side.
func (g *grid) stackParts() {
	if slices.ContainsFunc(g.rows, isFaulty) {
		return
	}
	for width := 1; width <= len(g.header)/2; width++ {
		if len(g.header)%width != 0 {
			continue
		}
		repeats, keysRepeat := g.headingsRepeat(width)
		if !repeats && (!keysRepeat || width == 1) {
			continue
		}
		rows := g.stacked(width)
		if repeats || keysRunOn(rows) {
			g.header = g.header[:width]
			g.rows = rows
			return
		}
	}
}

// headingsRepeat reports whether all parts of a width have the same headings,
// and whether at least the later parts' keys have the first heading or none.
func (g *grid) headingsRepeat(width int) (all, keys bool) {
	all = !allBlank(g.header)
	keys = true
	for i := width; i < len(g.header); i++ {
		isSame := strings.EqualFold(g.header[i].Text, g.header[i%width].Text)
		all = all && isSame
		if i%width == 0 {
			keys = keys && (isSame || g.header[i].isBlank())
		}
	}
	return all, keys
}

func (g *grid) stacked(width int) (rows [][]Cell) {
	for start := 0; start < len(g.header); start += width {
		for _, row := range g.rows {
			part := row[start : start+width : start+width]
			if slices.ContainsFunc(part, func(c Cell) bool { return !c.isFiller() }) {
				rows = append(rows, part)
			}
		}
	}
	return rows
}

// keysRunOn reports whether rows have number keys that, in some order, follow one another with no gap.
func keysRunOn(rows [][]Cell) bool {
	var all []span
	for _, row := range rows {
		spans := readSpans(withoutEmphasis(row[0].Text))
		if spans == nil {
			return false
		}
		if top, isZeros := zerosAsTop(row[0].Text); isZeros && len(all) > 0 {
			spans = []span{{low: top, high: top}}
		}
		all = append(all, spans...)
	}
	slices.SortFunc(all, func(a, b span) int { return cmp.Compare(a.low, b.low) })
	for i := 1; i < len(all); i++ {
		if !follows(all[i-1].high, all[i].low) {
			return false
		}
	}
	return true
}

// follows reports whether next is the roll after last, on an ordinary die, a d66 or percentile dice.
func follows(last, next int64) bool {
	isD66Step := 16 <= last && last <= 56 && last%10 == 6 && next == last+5
	isDoubleZero := last == 99 && next == 0
	return next == last+1 || isD66Step || isDoubleZero
}

// numberRows gives a single column the keys 1, 2, 3 and so on. Its heading may name the dice, as a caption does.
func (g *grid) numberRows() {
	g.isUnnumbered = true
	g.captions = append(g.captions, g.header[0])
	g.header = []Cell{{Pos: g.header[0].Pos}, g.header[0]}
	for i, row := range g.rows {
		if row != nil {
			g.rows[i] = []Cell{newCell(strconv.Itoa(i+1), row[0].Pos), row[0]}
		}
	}
}
