package study

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// A League is how each of a cast did against each of the others.
type League struct {
	names []string
	wins  [][]runtime.Rate // of the row, against the column
}

// NewLeague returns a league in which nobody has fought.
func NewLeague(names []string) League {
	l := League{names, make([][]runtime.Rate, len(names))}
	for i := range l.wins {
		l.wins[i] = make([]runtime.Rate, len(names))
	}
	return l
}

// Record adds some fights in which one of the cast was the first side and another the second.
func (l League) Record(first, second int, result runtime.Simulation) {
	for side, wins := range []*runtime.Rate{&l.wins[first][second], &l.wins[second][first]} {
		wins.Of += result.Trials
		if side < len(result.Sides) {
			wins.Count += result.Sides[side].Wins.Count
		}
	}
}

func (l League) overall(member int) (total runtime.Rate) {
	for _, wins := range l.wins[member] {
		total.Count += wins.Count
		total.Of += wins.Of
	}
	return total
}

// ranking returns the cast's numbers, strongest first.
func (l League) ranking() []int {
	order := make([]int, len(l.names))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(l.overall(b).Value(), l.overall(a).Value()) })
	return order
}

func shareIfPlayed(rate runtime.Rate) string {
	if rate.Of == 0 {
		return "-"
	}
	return Share(rate.Value())
}

// Print writes the matrix. Its columns are numbered, so that a large cast fits.
func (l League) Print(p report.Printer) {
	order := l.ranking()
	table := report.Table{Align: "rl" + rightAligned(0, len(order)+1), Header: []string{"", "wins against"}}
	for rank, member := range order {
		table.Header = append(table.Header, strconv.Itoa(rank+1))
		row := []string{strconv.Itoa(rank + 1), l.names[member]}
		for _, foe := range order {
			row = append(row, shareIfPlayed(l.wins[member][foe]))
		}
		table.Add(append(row, shareIfPlayed(l.overall(member)))...)
	}
	table.Header = append(table.Header, "overall")
	table.Print(p)
	fights := l.wins[0][1].Of
	p.Linef("%s for each pair, taking turns to be the first side. Each rate is good to ±%s or better.",
		report.Count(fights, "fight"), Share(widestMargin(fights)))
}

type pairJSON struct {
	Unit     string    `json:"unit"`
	Against  string    `json:"against"`
	Wins     int       `json:"wins"`
	Trials   int       `json:"trials"`
	Rate     float64   `json:"rate"`
	Interval []float64 `json:"interval"`
}

func (l League) pairs() (pairs []pairJSON) {
	for member, row := range l.wins {
		for foe, wins := range row {
			if wins.Of > 0 {
				pairs = append(pairs, pairJSON{l.names[member], l.names[foe], wins.Count, wins.Of, wins.Value(), workbench.EstimateRate(wins).Interval()})
			}
		}
	}
	return pairs
}

// JSON returns the cast, strongest first, and each pair both ways round.
func (l League) JSON() any {
	var cast []map[string]any
	for _, member := range l.ranking() {
		cast = append(cast, map[string]any{"name": l.names[member], "rate": l.overall(member).Value()})
	}
	return map[string]any{"cast": cast, "pairs": l.pairs()}
}

// Rows has a row for each pair, both ways round.
func (l League) Rows() [][]string {
	rows := [][]string{{"unit", "against", "wins", "fights", "rate", "low", "high"}}
	for _, p := range l.pairs() {
		rows = append(rows, []string{p.Unit, p.Against, strconv.Itoa(p.Wins), strconv.Itoa(p.Trials), number(p.Rate), number(p.Interval[0]), number(p.Interval[1])})
	}
	return rows
}

// Chart draws each one's overall win rate.
func (l League) Chart() Chart {
	c := Chart{Title: "Round robin", XLabel: "unit", YLabel: "fights won, with 95% interval", Percent: true, Bars: true}
	series := Series{Name: "against all the others"}
	for rank, member := range l.ranking() {
		c.Names = append(c.Names, l.names[member])
		series.Points = append(series.Points, Point{X: float64(rank), Y: workbench.EstimateRate(l.overall(member))})
	}
	c.Series = []Series{series}
	return c
}
