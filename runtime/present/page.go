package present

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A page is a sheet as plain texts, which each format must escape.
type page struct {
	Name, Kind, About string
	Figures           []field // short values, each in a tile
	Details           []field // those that need a line
	Tracks            []track
	Tables            []table
	Groups            []group
	Spent             string // "" if nothing on the sheet has a price
	Note              string
	Problems          []string
}

type field struct{ Name, Value, Hint, Base, Cost string }

// A table is figures to play from.
type table struct {
	Headings []string
	Rows     [][]string
}

// A group is the entries of one noun.
type group struct {
	Noun    string
	Entries []entry
}

type entry struct {
	Name, About, Notes, Price string
	Inside                    []entry
}

// The most characters that fit in a tile: of a value, and of a hint such as its unit.
const (
	longestFigure = 8
	longestHint   = 24
)

func pageOf(sheet runtime.Sheet, game string) page {
	p := page{
		Name:   sheet.Name,
		Kind:   joinNonEmpty(" · ", title(sheet.Noun), game),
		About:  sheet.About,
		Note:   sheet.Note,
		Groups: groupsOf(sheet.Entries),
	}
	for _, stat := range sheet.Stats {
		f := fieldOf(stat)
		switch {
		case stat.Hidden:
		case stat.Kind == "track":
			p.Tracks = append(p.Tracks, trackOf(stat))
		case stat.Value.Kind() == value.KindNumber && len(f.Value) <= longestFigure:
			p.Figures = append(p.Figures, f)
		default:
			p.Details = append(p.Details, f)
		}
	}
	for _, figures := range sheet.Tables {
		p.Tables = append(p.Tables, tableOf(figures))
	}
	if sheet.Spent != value.Int(0) {
		p.Spent = cmp.Or(sheet.Spent.Filled(), "unknown")
	}
	for _, problem := range sheet.Problems {
		p.Problems = append(p.Problems, problem.Message)
	}
	return p
}

func tableOf(figures runtime.SheetTable) (t table) {
	for _, heading := range figures.Headings {
		t.Headings = append(t.Headings, title(heading))
	}
	for _, row := range figures.Rows {
		t.Rows = append(t.Rows, plainTexts(row))
	}
	return t
}

func fieldOf(stat runtime.Stat) field {
	f := field{Name: title(stat.Name), Value: PlainText(stat.Value), Cost: price(stat.Cost)}
	if len(stat.About) <= longestHint {
		f.Hint = strings.TrimSuffix(stat.About, ".")
	}
	if stat.Kind == "stat" && !value.Equal(stat.Value, stat.Base) {
		f.Base = PlainText(stat.Base)
	}
	return f
}

func groupsOf(entries []runtime.Entry) (groups []group) {
	for _, e := range entries {
		i := slices.IndexFunc(groups, func(g group) bool { return g.Noun == title(e.Noun) })
		if i < 0 {
			i = len(groups)
			groups = append(groups, group{Noun: title(e.Noun)})
		}
		groups[i].Entries = append(groups[i].Entries, entryOf(e, false))
	}
	return groups
}

// entryOf lays out an entry. insideOff says that its parent is already marked as off, so that it need not be.
func entryOf(e runtime.Entry, insideOff bool) entry {
	line := entry{Name: e.Name, About: e.About, Notes: notesOf(e, insideOff), Price: price(e.Price)}
	if e.HasLevels {
		line.Name += " " + e.Level.String()
	}
	if e.Label != "" {
		line.Name += " (" + e.Label + ")"
	}
	for _, inner := range e.Inside {
		line.Inside = append(line.Inside, entryOf(inner, e.Off))
	}
	return line
}

func notesOf(e runtime.Entry, insideOff bool) string {
	var notes []string
	for _, option := range e.Options {
		if text := PlainText(option.Value); text != "" {
			notes = append(notes, Words(option.Name)+": "+text)
		}
	}
	if !e.Cost.IsNone() && !e.Price.IsNone() && !value.Equal(e.Cost, e.Price) {
		notes = append(notes, "base cost "+e.Cost.String())
	}
	if e.Granted {
		notes = append(notes, "granted")
	}
	if e.Applied {
		notes = append(notes, "applied in play")
	}
	if e.Off && !insideOff {
		notes = append(notes, "off")
	}
	return joinNonEmpty("; ", append(notes, e.Note)...)
}

// PlainText writes a value as a player would, without the language's quotes and brackets.
func PlainText(v value.Value) string {
	if items, ok := v.AsList(); ok {
		return strings.Join(plainTexts(items), ", ")
	}
	switch v {
	case value.Bool(true):
		return "yes"
	case value.Bool(false):
		return "no"
	}
	return v.Filled()
}

func plainTexts(values []value.Value) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = PlainText(v)
	}
	return texts
}

// Words writes a name from the rules, such as called_shot, as plain words.
func Words(name string) string { return strings.ReplaceAll(name, "_", " ") }

func price(v value.Value) string {
	if v == value.Int(0) {
		return ""
	}
	return v.Filled()
}

func title(name string) string {
	first, size := utf8.DecodeRuneInString(name)
	return string(unicode.ToUpper(first)) + Words(name[size:])
}

func joinNonEmpty(separator string, parts ...string) string {
	return strings.Join(slices.DeleteFunc(parts, func(part string) bool { return part == "" }), separator)
}

// Priced reports whether any entry of the group costs something.
func (g group) Priced() bool {
	return slices.ContainsFunc(g.Entries, func(e entry) bool { return e.Price != "" })
}
