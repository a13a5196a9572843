package table

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang/diag"
)

// grid returns a table's headings and rows, keys and all.
func (t *Table) grid() *grid {
	g := &grid{header: slices.Concat([]Cell{t.KeyHeading}, t.Headings), rows: make([][]Cell, len(t.Rows))}
	for i, row := range t.Rows {
		g.rows[i] = slices.Concat([]Cell{row.Key.Cell}, row.Cells)
	}
	return g
}

// rollForWords returns the roll for a table that is keyed by words: by a later column of rolls or weights, or else each row alike.
func (t *Table) rollForWords() (Roll, error) {
	g := t.grid()
	var numeric []int
	for column := 1; column < len(g.header); column++ {
		heading, cells := g.header[column], g.column(column)
		numbers, ranges := countNumbers(cells)
		isRolls := namesDice(heading) || strings.EqualFold(heading.Text, "roll") || ranges > 0 && keysRunOn(cells)
		if isRolls && numbers+ranges == len(t.Rows) {
			return t.rollOn(heading, slices.Concat(cells...))
		}
		if 2*(numbers+ranges) > len(t.Rows) || namesDice(heading) {
			numeric = append(numeric, column)
		}
	}
	if heading, rolls := g.rollsBetweenBounds(); rolls != nil {
		return t.rollOn(heading, rolls)
	}
	return t.rollWithNumberColumns(g, numeric)
}

// Words in a heading that tell what a column's numbers are.
var (
	oddsWords = strings.Fields("probability prob chance chances odds frequency freq likelihood")
	// A thing's weight may be in pounds, and its count or rarity may or may not be how often it comes up.
	doubtfulWords = strings.Fields("weight weights count number rarity copies roll min max")
	otherWords    = strings.Fields("value worth cost price gp gold level lvl tier cr hd hp ac xp damage page id")
)

func hasWord(heading Cell, words []string) bool {
	notLetter := func(r rune) bool { return !unicode.IsLetter(r) }
	return slices.ContainsFunc(strings.FieldsFunc(strings.ToLower(heading.Text), notLetter), func(word string) bool {
		return slices.Contains(words, word)
	})
}

// rollWithNumberColumns returns the roll for a table of words, given its columns of numbers. One of them may hold weights.
func (t *Table) rollWithNumberColumns(g *grid, numeric []int) (Roll, error) {
	const ifWeights = "if they are weights, move the column to the front and head it weight; " +
		"if not, number the rows in a new first column"
	var unknown []Cell
	for _, column := range numeric {
		heading, cells := g.header[column], g.column(column)
		weights := weightsIn(cells)
		areShares := addsUpTo(weights, 100) && (heading.Text == "%" || isPercent(cells[0]))
		isUnnamed := heading.Text == placeName(column) || heading.holdsNumbers()
		mayBeWeights := strings.HasSuffix(strings.ToLower(heading.Text), "weight") || isWeightHeading(heading) || isUnnamed && t.origin == inSheet
		switch {
		case weights != nil && len(numeric) == 1 && hasWord(heading, oddsWords) && !isPercent(cells[0]) || areShares:
			return Roll{Weights: weights}, nil
		case weights != nil && len(g.header) == 2 && mayBeWeights:
			warning := guess(heading.Pos, "the numbers under %s are taken to say how likely each row is", heading.shown())
			return Roll{Weights: weights, Warning: warning.WithFix(ifWeights)}, nil
		case hasWord(heading, oddsWords) || hasWord(heading, doubtfulWords) || namesDice(heading) || isUnnamed:
			return Roll{}, notRolled(heading.Pos, "its keys are words, and the column %s may or may not say how likely each is", heading.shown()).
				WithFix(ifWeights)
		case !hasWord(heading, otherWords):
			unknown = append(unknown, heading)
		}
	}
	roll, err := t.rollEvenly()
	if unknown != nil {
		roll.Warning = guess(unknown[0].Pos, "each row is taken to be as likely, whatever its number under %s", unknown[0].shown()).
			WithFix(ifWeights)
	}
	return roll, err
}

// rollEvenly returns the roll that makes each row as likely, unless the text above the table names other dice.
func (t *Table) rollEvenly() (Roll, error) {
	places := make([]Cell, len(t.Rows))
	for i, row := range t.Rows {
		places[i] = newCell(strconv.Itoa(i+1), row.Key.Pos)
	}
	return t.rollOn(Cell{Pos: t.KeyHeading.Pos}, places)
}

// rollOn returns the roll for a table's rows, if they had other keys under another heading.
func (t *Table) rollOn(heading Cell, keys []Cell) (Roll, error) {
	g := grid{header: []Cell{heading, newCell("row", heading.Pos)}, captions: slices.Concat(t.captions, []Cell{t.KeyHeading}), prose: t.prose}
	for i, row := range t.Rows {
		g.rows = append(g.rows, []Cell{keys[i], row.Key.Cell})
	}
	keyed, err := new(faults).build(g)
	if err != nil {
		return Roll{}, diag.All(err)[0]
	}
	if len(keyed.Rows) != len(t.Rows) || len(keyed.spans) != len(t.Rows) && !keyed.Weighted {
		return Roll{}, notRolled(heading.Pos, "its rolls are not in its first column").WithFix("move that column to the front")
	}
	if roll, ok := keyed.rollByDigits(); ok {
		return roll, nil
	}
	if keyed.Weighted {
		return keyed.Roll()
	}
	return keyed.rollOnKeys()
}

// rollsBetweenBounds finds two columns, side by side, with the lowest and the highest roll for each row.
// It returns them as one column of ranges, or no rolls if there are no such columns.
func (g *grid) rollsBetweenBounds() (heading Cell, rolls []Cell) {
	const fewestRows = 2
	for column := 0; column+1 < len(g.header) && len(g.rows) >= fewestRows; column++ {
		rolls = nil
		for _, row := range g.rows {
			low, high := row[column], row[column+1]
			if !low.Value.IsWhole() || !high.Value.IsWhole() || low.isBlank() || high.isBlank() {
				break
			}
			rolls = append(rolls, newCell(low.Text+"-"+high.Text, low.Pos))
		}
		runsBackwards := func(roll Cell) bool {
			low, high, ok := readEnds(roll.Text)
			return !ok || low > high
		}
		if len(rolls) == len(g.rows) && !slices.ContainsFunc(rolls, runsBackwards) && keysRunOn(asRows(rolls)) {
			return Cell{Pos: g.header[column].Pos}, rolls
		}
	}
	return Cell{}, nil
}

// countNumbers returns how many cells of a column are numbers or percentages, and how many are ranges.
func countNumbers(column [][]Cell) (numbers, ranges int) {
	for _, row := range column {
		if _, isNumber := readNumber(strings.TrimSuffix(row[0].Text, "%")); isNumber {
			numbers++
		} else if row[0].holdsNumbers() {
			ranges++
		}
	}
	return numbers, ranges
}
