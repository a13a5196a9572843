// Package study lays out what odds, sim, diff and appraise find: as tables, JSON, CSV and charts.
package study

import (
	"encoding/csv"
	"fmt"
	"io"
	"regexp"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// A Study is a result that can take each of the forms.
type Study interface {
	Print(p report.Printer)
	JSON() any
	// Rows returns the cells of a spreadsheet, headings first.
	Rows() [][]string
	Chart() Chart
}

// axis returns where values lie on a chart and, unless they are all numbers, their names.
func axis(values []value.Value) (places []float64, names []string) {
	numeric := true
	for _, v := range values {
		x, ok := v.AsFloat()
		numeric = numeric && ok && v.Kind() == value.KindNumber && finite(x) != nil
		places = append(places, x)
		names = append(names, v.String())
	}
	if numeric {
		return places, nil
	}
	for i := range places {
		places[i] = float64(i)
	}
	return places, names
}

// cellOf writes a fraction as a decimal, since a spreadsheet takes 7/2 for a date.
func cellOf(v value.Value) string {
	if x, ok := v.AsFloat(); ok && v.Kind() == value.KindNumber && !v.IsWhole() {
		return number(x)
	}
	return v.String()
}

func number(x float64) string { return strconv.FormatFloat(x, 'g', 12, 64) }

func numbers(e workbench.Estimate) []string {
	return []string{number(e.Value), number(e.Low), number(e.High)}
}

var (
	plainNumber = regexp.MustCompile(`^-?\d+(\.\d+)?(e[-+]\d+)?$`)
	formula     = regexp.MustCompile(`^\s*[-=+@]`)
)

// WriteCSV writes rows, with an apostrophe before any text that a spreadsheet would run as a formula.
func WriteCSV(out io.Writer, rows [][]string) error {
	for _, row := range rows {
		for i, cell := range row {
			row[i] = report.Printable(cell)
			if formula.MatchString(row[i]) && !plainNumber.MatchString(cell) {
				row[i] = "'" + row[i]
			}
		}
	}
	return csv.NewWriter(out).WriteAll(rows)
}

// Share returns an estimated chance, to the one decimal place that a simulation can support.
func Share(p float64) string {
	switch text := fmt.Sprintf("%.1f%%", 100*p); {
	case p <= 0:
		return "0%"
	case p >= 1:
		return "100%"
	case text == "0.0%":
		return "<0.1%"
	case text == "100.0%":
		return ">99.9%"
	default:
		return text
	}
}

func shares(e workbench.Estimate) string { return Share(e.Low) + " to " + Share(e.High) }

// widestMargin returns the furthest that the interval of any rate from so many trials goes from that rate.
func widestMargin(trials int) float64 {
	widest := 0.0
	for count := range trials + 1 {
		rate := workbench.EstimateRate(runtime.Rate{Count: count, Of: trials})
		widest = max(widest, rate.High-rate.Value)
	}
	return widest
}

func twoPlaces(x float64) string { return fmt.Sprintf("%.2f", x) }

func rightAligned(left, right int) string {
	return strings.Repeat("l", left) + strings.Repeat("r", right)
}
