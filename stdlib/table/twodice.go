package table

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
)

// A group is the results for some faces of a first die, among which a second die picks.
type group struct {
	faces span
	rows  [][]Cell // each starts with its faces of the second die
}

// joinTwoDice gives one key to each result of a table that is read with two dice, one after the other.
// Two d6 become a d66, and any others become weights.
func (g *grid) joinTwoDice() {
	g.splitDigitPairs()
	groups, headings := g.groupsAcross()
	if groups == nil {
		groups, headings = g.groupsDown()
	}
	if len(groups) < 2 || !countsFromOne(groups) {
		return
	}
	const d6 = 6
	isD66 := groups[len(groups)-1].faces.high == d6
	var mostSides int64
	for _, each := range groups {
		isD66 = isD66 && each.sides() == d6
		mostSides = max(mostSides, each.sides())
	}
	keyHeading := "weight"
	if isD66 {
		keyHeading = "d66"
	}
	g.header = slices.Concat([]Cell{newCell(keyHeading, g.header[0].Pos)}, headings)
	g.rows = nil
	for _, each := range groups {
		for _, row := range each.rows {
			second := facesOf(row[0])
			key := each.d66Key(second)
			if !isD66 {
				weight, _ := value.Div(value.Int(each.faces.width()*second.width()*mostSides), value.Int(each.sides()))
				key = weight.String()
			}
			g.rows = append(g.rows, slices.Concat([]Cell{newCell(key, row[0].Pos)}, row[1:]))
		}
	}
}

func (s span) width() int64 { return s.high - s.low + 1 }

func (r group) sides() int64 { return facesOf(r.rows[len(r.rows)-1][0]).high }

func (r group) d66Key(units span) string {
	var parts []string
	for tens := r.faces.low; tens <= r.faces.high; tens++ {
		parts = append(parts, rangeText(10*tens+units.low, 10*tens+units.high))
	}
	return strings.Join(parts, ", ")
}

// facesOf returns the faces of a die that a cell holds, or none if it holds anything else.
func facesOf(cell Cell) span {
	const mostSides = 100
	spans := readSpans(withoutEmphasis(cell.Text))
	if len(spans) != 1 || spans[0].low < 1 || spans[0].high > mostSides || spans[0].low > spans[0].high {
		return span{}
	}
	return spans[0]
}

// countsFromOne reports whether the groups, and the rows of each, have the faces of a die in order.
func countsFromOne(groups []group) bool {
	var first int64
	for _, each := range groups {
		if each.faces.low != first+1 {
			return false
		}
		first = each.faces.high
		var second int64
		for _, row := range each.rows {
			faces := facesOf(row[0])
			if faces.low != second+1 {
				return false
			}
			second = faces.high
		}
	}
	return true
}

var (
	d66Mention = lazyRegexp(`(?i)\b1?[dwk]66\b`)
	// oneDie matches a die in any language, among words.
	oneDie = lazyRegexp(`(?i)^\D*\b1?[dwkt]\d+\b\D*$`)
	// twoDice matches the likes of "d6/d6" and "d6 × d8", as in the corner of a square table.
	twoDice = lazyRegexp(`(?i)\b1?d\d+[^+\d]+1?d\d+\b`)
	// digitPair matches the two faces of a d66 with a mark between them.
	digitPair = lazyRegexp(`^([1-6])(?: ?[-–,./:&] ?| )([1-6])$`)
)

func (g *grid) mentionsD66() bool {
	isD66 := func(c Cell) bool { return d66Mention().MatchString(c.Text) }
	return isD66(g.header[0]) || g.origin == onPage && slices.ContainsFunc(g.captions, isD66)
}

// groupsAcross reads a table that has the first die down its side and the second along its top.
func (g *grid) groupsAcross() (groups []group, headings []Cell) {
	corner := g.header[0]
	isSquare := len(g.rows) == len(g.header)-1 && (corner.isBlank() || namesDice(corner))
	hasTexts := len(g.header) > 2 && !g.everyRow(func(row []Cell) bool { return row[1].Value.Kind() == value.KindNumber })
	isMeant := g.mentionsD66() || g.origin == onPage && (isSquare || twoDice().MatchString(corner.Text))
	if !hasTexts || !isMeant || !keysRunOn(asRows(g.header[1:])) {
		return nil, nil
	}
	for _, row := range g.rows {
		groups = append(groups, group{faces: facesOf(row[0]), rows: transposed([][]Cell{g.header[1:], row[1:]})})
	}
	return groups, blankCells(1, corner.Pos)
}

// groupsDown reads a table that has a column for each die. The first repeats its face, or leaves it out, until it changes.
func (g *grid) groupsDown() (groups []group, headings []Cell) {
	const fewestColumns = 3
	first := g.header[0]
	isOneDie := oneDie().MatchString(first.Text) || first.isBlank() || g.mentionsD66()
	if len(g.header) < fewestColumns || !isOneDie || slices.ContainsFunc(mentionsIn(g.header[1].Text), mention.isSeveralDice) {
		return nil, nil
	}
	for _, row := range g.rows {
		last := len(groups) - 1
		if last < 0 || !row[0].isBlank() && facesOf(row[0]) != groups[last].faces {
			groups = append(groups, group{faces: facesOf(row[0])})
			last++
		}
		rest := slices.Clone(row[1:])
		if rest[0].isFiller() {
			rest[0] = newCell("1", rest[0].Pos) // the second die is not needed
		}
		groups[last].rows = append(groups[last].rows, rest)
	}
	if len(groups) == len(g.rows) {
		return nil, nil
	}
	return groups, g.header[2:]
}

// splitDigitPairs gives each die a column, where the 36 keys of a d66 are written "1-1", "1-2" and so on.
func (g *grid) splitDigitPairs() {
	const d66Rows = 36
	pairOf := func(row []Cell) []string { return digitPair().FindStringSubmatch(withoutEmphasis(row[0].Text)) }
	if len(g.rows) != d66Rows || len(g.header) < 2 || !g.everyRow(func(row []Cell) bool { return pairOf(row) != nil }) {
		return
	}
	g.header = slices.Concat(blankCells(2, g.header[0].Pos), g.header[1:])
	for i, row := range g.rows {
		pair := pairOf(row)
		g.rows[i] = slices.Concat([]Cell{newCell(pair[1], row[0].Pos), newCell(pair[2], row[0].Pos)}, row[1:])
	}
}
