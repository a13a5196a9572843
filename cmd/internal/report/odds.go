package report

import (
	"cmp"
	"fmt"
	"math"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

const (
	barWidth = 30
	// fractionColumn has each chance as a fraction.
	fractionColumn = 5
	// mostOddsRows is how many outcomes are listed before neighbours share a row, or the unlikeliest do.
	mostOddsRows = 60
	// thinTail is the chance under which the outcomes at one end of a long table share a row.
	thinTail = 0.0005
)

// An oddsRow is one outcome, or several that share a line.
type oddsRow struct {
	label              string
	p, atLeast, atMost float64
	exact              *big.Rat
}

// Odds writes a distribution as a table with bars. Unless all is true, a long one is condensed.
func Odds(p Printer, d runtime.Distribution, all bool) {
	numeric := !slices.ContainsFunc(d.Outcomes, func(o runtime.Outcome) bool { return o.Value.Kind() != value.KindNumber })
	rows := oddsRows(d, numeric, all)
	table, shortened := oddsTable(rows, numeric, all)
	if d.LeftOut > 0 && table.Header[fractionColumn] != "" {
		table.Header[fractionColumn] = "as far as followed"
	}
	table.Print(p)
	if mean, deviation, ok := d.Moments(); ok && numeric && !math.IsInf(deviation, 0) && !math.IsNaN(deviation) {
		p.In(Bold).Linef("mean %s, median %s, deviation %s", Decimal(mean), Median(d), Decimal(deviation))
	}
	if len(rows) < len(d.Outcomes) {
		p.In(Dim).Linef("%d outcomes in %d rows; --all lists each one.", len(d.Outcomes), len(rows))
	}
	if shortened {
		p.In(Dim).Line("The longest numbers are shortened; --all gives every digit.")
	}
	if d.LeftOut > 0 {
		p.In(Dim).Linef("Left out as too unlikely to follow: %s of the chance.", Percent(d.LeftOut))
	}
}

// Tails returns for each outcome the chance of at least its value, and of at most its value.
func Tails(d runtime.Distribution) (atLeast, atMost []float64) {
	count := len(d.Outcomes)
	atLeast = make([]float64, count)
	atMost = make([]float64, count)
	var below, above float64
	for i, o := range d.Outcomes {
		below += o.P
		atMost[i] = certainIf(d.LeftOut == 0 && i == count-1, below)
	}
	// Summing from each end keeps the small chances in both tails right.
	for i, o := range slices.Backward(d.Outcomes) {
		above += o.P
		atLeast[i] = certainIf(i == 0, above)
	}
	return atLeast, atMost
}

func oddsRows(d runtime.Distribution, numeric, all bool) []oddsRow {
	atLeast, atMost := Tails(d)
	rows := make([]oddsRow, len(d.Outcomes))
	for i, o := range d.Outcomes {
		p := certainIf(d.LeftOut == 0 && len(rows) == 1, o.P)
		rows[i] = oddsRow{label: o.Value.String(), p: p, atLeast: atLeast[i], atMost: atMost[i], exact: o.Exact}
	}
	switch {
	case all || len(rows) <= mostOddsRows || rows[0].exact != nil:
		return rows
	case numeric:
		return banded(rows)
	}
	return likeliest(rows)
}

// certainIf keeps rounding from making a sure thing of a likely one, or the reverse.
func certainIf(certain bool, p float64) float64 {
	if certain {
		return 1
	}
	return min(p, 1-1e-12)
}

// banded gives each thin tail one row, and each of the other rows the same number of outcomes.
func banded(rows []oddsRow) (bands []oddsRow) {
	from := max(0, slices.IndexFunc(rows, func(r oddsRow) bool { return r.atMost >= thinTail }))
	to := slices.IndexFunc(rows, func(r oddsRow) bool { return r.atLeast < thinTail })
	if to <= from {
		to = len(rows)
	}
	if from > 0 {
		bands = append(bands, band(rows[:from]))
	}
	for chunk := range slices.Chunk(rows[from:to], (to-from+mostOddsRows-1)/mostOddsRows) {
		bands = append(bands, band(chunk))
	}
	if to < len(rows) {
		bands = append(bands, band(rows[to:]))
	}
	return bands
}

func band(rows []oddsRow) oddsRow {
	merged := rows[0]
	for _, row := range rows[1:] {
		merged.label = rows[0].label + ".." + row.label
		merged.atMost = row.atMost
		merged.exact = nil
		merged.p += row.p
	}
	return merged
}

func likeliest(rows []oddsRow) []oddsRow {
	slices.SortStableFunc(rows, func(a, b oddsRow) int { return cmp.Compare(b.p, a.p) })
	rest := band(rows[mostOddsRows-1:])
	rest.label = fmt.Sprintf("(%d others)", len(rows)-mostOddsRows+1)
	return append(rows[:mostOddsRows-1], rest)
}

func oddsTable(rows []oddsRow, numeric, all bool) (table *Table, shortened bool) {
	table = &Table{Align: "lrrr", Header: []string{"value", "chance", "", "", "", ""}}
	if numeric {
		table.Align = "rrrr"
		table.Header[2], table.Header[3] = "at least", "at most"
	}
	var tallest float64
	for _, row := range rows {
		tallest = max(tallest, row.p)
	}
	for _, row := range rows {
		cells := []string{row.label, Percent(row.p), "", "", Bar(row.p, tallest), ""}
		if numeric {
			cells[2], cells[3] = Percent(row.atLeast), Percent(row.atMost)
		}
		if row.exact != nil {
			table.Header[fractionColumn] = "exactly"
			cells[fractionColumn] = row.exact.RatString()
		}
		for i, cell := range cells {
			if !all {
				cells[i] = elided(cell)
			}
			shortened = shortened || cells[i] != cell
		}
		table.Add(cells...)
	}
	return table, shortened
}

// mostDigits is the length of the longest number that is shown in full.
const mostDigits = 59

// elided shortens each very long number in a text.
func elided(text string) string {
	const shown = 12
	var short strings.Builder
	for len(text) > mostDigits {
		rest := strings.TrimLeft(text, "0123456789")
		if digits := len(text) - len(rest); digits > mostDigits {
			fmt.Fprintf(&short, "%s…(%d digits)", text[:shown], digits)
		} else {
			rest = text[max(digits, 1):]
			short.WriteString(text[:max(digits, 1)])
		}
		text = rest
	}
	return short.String() + text
}

// Median returns the lowest value that at least half of the chance is at or under.
func Median(d runtime.Distribution) value.Value {
	const half = 0.5 - 1e-12 // the chances are floats
	var below float64
	for _, o := range d.Outcomes {
		below += o.P
		if below >= half {
			return o.Value
		}
	}
	return value.Value{}
}

// Bar draws x, on a scale where most fills the bar.
func Bar(x, most float64) string {
	if most <= 0 {
		return ""
	}
	return strings.Repeat("█", int(math.Round(x/most*barWidth)))
}

// Percent returns a chance, and never rounds what is merely unlikely to 0% or what is merely likely to 100%.
func Percent(p float64) string {
	switch {
	case p == 0:
		return "0%"
	case p >= 1-1e-13:
		return "100%"
	case p >= 0.99995:
		return ">99.99%"
	case p < 0.0001:
		return strconv.FormatFloat(100*p, 'g', 2, 64) + "%"
	}
	return fmt.Sprintf("%.2f%%", 100*p)
}

// Decimal returns x to at most four places.
func Decimal(x float64) string {
	text := strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(x, 'f', 4, 64), "0"), ".")
	switch size := math.Abs(x); {
	case size < 1e-12:
		return "0"
	case size < 0.001 || size >= 1e12:
		return strconv.FormatFloat(x, 'g', 5, 64)
	}
	return text
}
