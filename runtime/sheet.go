package runtime

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/derived"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/stats"
)

// A Sheet is a unit as it stands now.
type Sheet struct {
	Name, Noun, About, Note string

	Stats    []Stat
	Entries  []Entry
	Spent    value.Value // none if a problem keeps it from being worked out
	Problems diag.List
	// Tables are what the rules' sheet_rows gives to play from, such as attacks and defences.
	Tables []SheetTable
	// TablesFault is why there are no Tables, if sheet_rows failed.
	TablesFault *diag.Diagnostic
}

// A Stat is a stat, track or state on a sheet. A value that cannot be worked out is none.
type Stat struct {
	Name  string
	Kind  string      // "stat", "track" or "state"
	Value value.Value // with modifiers; for a track, what is left
	Base  value.Value // with no modifiers
	Full  value.Value // of a track
	Cost  value.Value // none if it has none
	About string
	// Hidden marks the rules' own bookkeeping, which a printed sheet leaves out.
	Hidden bool
}

// An Entry is a trait on a sheet.
type Entry struct {
	Noun, Name, Label, Note, About string

	Level     value.Value
	HasLevels bool          // the level is worth showing
	Options   []EntryOption // those that are set
	Cost      value.Value   // before its facets
	Price     value.Value   // in the end; none if it is free or cannot be worked out
	Inside    []Entry       // its facets in the order that they are priced, then its parts and grants
	Granted   bool
	Applied   bool // play gave it
	Off       bool
	// Pos is where it is written, which may be on a sheet that this one extends. It is unknown if play gave it.
	Pos diag.Pos `json:"-"`
}

// An EntryOption is a choice made in an entry.
type EntryOption struct {
	Name  string
	Value value.Value
}

// Sheet returns the sheet of a named unit, of a unit in the fight, or of one that a variable holds.
func (g *Game) Sheet(ctx context.Context, name string) (sheet Sheet, err error) {
	err = g.imagine(ctx, func() { sheet = g.sheetOf(g.unitNamed(name)) })
	return sheet, err
}

// ExplainSheet returns how the figures of [Game.Sheet] come about. The trace has a happening for each stat, for each track's
// full value, and last for what the unit has spent. Outside a fight, that one holds each price.
func (g *Game) ExplainSheet(ctx context.Context, name string) (Trace, error) {
	defer g.goBack(g.checkpoint())
	return g.play(ctx, true, func() {
		r := g.loop.Stats
		u := g.unitNamed(name)
		for _, stat := range u.Sheet().Of.Stats {
			switch spec := u.Sheet().Of.Specs[stat.ID]; {
			case spec.Hidden, stat == r.Rules.Out:
			case spec.Kind == model.Track:
				orNone(r, func() value.Value { return r.Full(u, stat, &spec.Pos) })
			default:
				orNone(r, func() value.Value { return r.Stat(u, stat, &spec.Pos) })
			}
		}
		orNone(r, func() value.Value { return r.Spent(u) })
	})
}

func (g *Game) sheetOf(u *state.Unit) Sheet {
	r := g.loop.Stats
	sheet := Sheet{Name: u.Name(), Noun: u.Sheet().Noun, About: u.Sheet().About, Note: u.Sheet().Note, Problems: r.Problems(u)}
	sheet.Spent = orNone(r, func() value.Value { return r.Spent(u) })
	for _, stat := range u.Sheet().Of.Stats {
		sheet.Stats = append(sheet.Stats, statOf(r, u, stat))
	}
	for _, v := range u.Slots[state.UnitHeld].Items() {
		sheet.Entries = append(sheet.Entries, entryOf(r, state.AsHeld(v)))
	}
	sheet.Tables, sheet.TablesFault = sheetTables(g.loop, u)
	return sheet
}

func (g *Game) unitNamed(name string) *state.Unit {
	if u := state.AsUnit(g.Variables()[name]); u != nil {
		return u
	}
	for _, v := range g.loop.Fight.Units.Items() {
		if value.Equal(v, value.Text(name)) {
			return state.AsUnit(v)
		}
	}
	return g.loop.Units.AsUnit(value.Text(name), diag.Pos{})
}

func orNone(r *stats.Reader, work func() value.Value) (v value.Value) {
	fault := r.Try(func() { v = work() })
	if fault != nil && (fault.Code == diag.Limit || fault.Code == diag.Canceled) {
		r.Fail(diag.Pos{}, fault)
	}
	return v
}

var kindNames = map[model.SpecKind]string{model.Option: "stat", model.Track: "track", model.State: "state"}

func statOf(r *stats.Reader, u *state.Unit, stat *model.Stat) Stat {
	spec := u.Sheet().Of.Specs[stat.ID]
	line := Stat{Name: stat.PublicName(), Kind: kindNames[spec.Kind], About: spec.About, Hidden: spec.Hidden || stat == r.Rules.Out}
	line.Value = orNone(r, func() value.Value { return r.Stat(u, stat, &spec.Pos) })
	line.Base = orNone(r, func() value.Value { return r.Base(u, stat, spec.Pos) })
	line.Cost = orNone(r, func() value.Value { return r.StatCost(u, stat) })
	if spec.Kind == model.Track {
		line.Full = orNone(r, func() value.Value { return r.Full(u, stat, &spec.Pos) })
	}
	return line
}

// isWorthShowing reports whether a trait's level says anything, given the levels that it may have.
func isWorthShowing(level, levels value.Value) bool {
	allowed, _ := levels.AsList()
	return len(allowed) > 1 || level != value.Int(1)
}

func entryOf(r *stats.Reader, h *state.Held) Entry {
	read := func(index int) value.Value { return orNone(r, func() value.Value { return r.Value(h, index) }) }
	entry := Entry{
		Noun: h.Trait.Noun, Name: h.Name(), Label: read(model.LabelSpec).Filled(), Note: read(model.NoteSpec).Filled(), About: read(model.AboutSpec).Filled(),
		Level: read(model.LevelSpec), Applied: h.Entry == nil, Granted: h.Entry != nil && h.Entry.Granted, Off: !derived.IsOn(h),
	}
	if h.Entry != nil {
		entry.Pos = h.Entry.Pos
	}
	entry.HasLevels = isWorthShowing(entry.Level, read(model.LevelsSpec))
	if !entry.Applied && !entry.Granted {
		entry.Cost = read(model.CostSpec)
		entry.Price = orNone(r, func() value.Value { return r.Price(h) })
	}
	for index, spec := range h.Trait.Specs {
		if index > model.NoteSpec && spec.Kind == model.Option {
			if v := orNone(r, func() value.Value { v, _, _ := r.GivenValue(h, index); return v }); !v.IsNone() {
				entry.Options = append(entry.Options, EntryOption{spec.Name, v})
			}
		}
	}
	var facets []*state.Held
	orNone(r, func() (none value.Value) { facets = r.PricedFacets(h); return none })
	for _, facet := range facets {
		entry.Inside = append(entry.Inside, entryOf(r, facet))
	}
	for inner := range h.Inside {
		if !slices.Contains(facets, inner) {
			entry.Inside = append(entry.Inside, entryOf(r, inner))
		}
	}
	return entry
}
