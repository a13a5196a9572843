package prompt

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/mattn/go-runewidth"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/runtime/present"
)

// The widths that keep a menu's lines from wrapping, on most terminals.
const (
	widestAbout = 52
	widestRest  = 84
)

func printMenu(p report.Printer, menu session.Menu) {
	table := report.Table{Indent: "  ", Align: "r"}
	var distanceKey, forecastKey string
	for _, move := range menu.Moves[:menu.Listed] {
		forecast := ForecastText(move)
		if !move.Distance.IsNone() {
			distanceKey = "distance"
		}
		if forecast != "" {
			forecastKey = report.ForecastKey
		}
		notes := cmp.Or(forecast, aboutText(move, menu))
		if forecast == "" && move.Accuracy != session.Unknown && changesOthers(move, menu) {
			notes = "no change"
		}
		if move.Accuracy == session.Unknown {
			notes = "(odds not worked out) " + notes
		}
		table.Add(strconv.Itoa(move.Number), rowName(move), present.PlainText(move.Distance), notes)
	}
	if distanceKey+forecastKey != "" {
		table.Header = []string{"", "move", distanceKey, forecastKey}
	}
	if menu.Listed < len(menu.Moves) {
		table.AddLine(restOfMenu(menu))
	}
	switch {
	case menu.Picked == "":
		p.In(report.Bold).Linef("%s's turn. Type a number (with a + to keep the turn), any code, or :help.", menu.Unit)
		table.Add(strconv.Itoa(menu.AutoNumber()), "let the rules choose")
		table.Add(strconv.Itoa(menu.EndNumber()), "end the turn")
	case menu.ByValue:
		p.In(report.Bold).Linef("%s: %s. Type the number, or :undo to go back.", menu.Unit, menu.Picked)
	default:
		p.In(report.Bold).Linef("%s: %s. Which?", menu.Unit, menu.Picked)
		table.Add(strconv.Itoa(menu.BackNumber()), "go back")
	}
	table.Print(p)
}

// changesOthers reports whether a move's action would change a track in another row.
func changesOthers(move session.MenuMove, menu session.Menu) bool {
	return slices.ContainsFunc(menu.Moves, func(other session.MenuMove) bool {
		return other.Action == move.Action && len(other.Forecast.Changes) > 0
	})
}

func rowName(move session.MenuMove) string {
	if move.Others > 0 {
		return move.Name + " or " + report.Count(move.Others, "other")
	}
	return move.Name
}

// aboutText describes an action that has no odds to show. A menu of its targets does not repeat that.
func aboutText(move session.MenuMove, menu session.Menu) string {
	switch {
	case menu.Picked != "":
		return ""
	case menu.IsWhole:
		return move.Move.About
	}
	return runewidth.Truncate(move.Move.About, widestAbout, "…")
}

// restOfMenu names as many of the rows that have no line of their own as fit in one.
func restOfMenu(menu session.Menu) string {
	if rest := menu.Moves[menu.Listed:]; menu.ByValue {
		return fmt.Sprintf("and %d more, as far as %d", len(rest), rest[len(rest)-1].Number)
	}
	var rows []string
	for i := menu.Listed; i < len(menu.Moves); i++ {
		name := menu.Moves[i].Name
		if menu.Picked == "" {
			name = menu.Moves[i].Action
		}
		row := fmt.Sprintf("%d %s", i+1, name)
		if runewidth.StringWidth(strings.Join(rows, ", ")+row) > widestRest {
			rows = append(rows, fmt.Sprintf("and %d more in :moves", len(menu.Moves)-i))
			break
		}
		rows = append(rows, row)
	}
	return strings.Join(rows, ", ")
}

// ForecastText gives a move's odds, or "" if it changes no track. Odds that are not exact say so.
func ForecastText(move session.MenuMove) string {
	text := report.Forecast(move.Move, move.Forecast)
	if move.Accuracy == session.Estimated && text != "" {
		return "about " + text
	}
	return text
}
