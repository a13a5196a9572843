package runtime

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/state"
)

// A Sheet is a unit as it stands now.
type Sheet struct {
	Name, Noun, About, Note string

	Stats    []Stat
	Entries  []Entry
	Spent    value.Value // none if a problem keeps it from being worked out
	Problems diag.List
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
}

// An EntryOption is a choice made in an entry.
type EntryOption struct {
	Name  string
	Value value.Value
}

// Sheet returns the sheet of a named unit, of a unit in the fight, or of one that a variable holds.
func (g *Game) Sheet(ctx context.Context, name string) (sheet Sheet, err error) {
	err = g.imagine(ctx, func() {
		m, u := g.loop.Machine, g.unitNamed(name)
		sheet = Sheet{Name: u.Name(), Noun: u.Sheet().Noun, About: u.Sheet().About, Note: u.Sheet().Note, Problems: m.Problems(u)}
		sheet.Spent = orNone(m, func() value.Value { return m.Spent(u) })
		for _, stat := range u.Sheet().Of.Stats {
			sheet.Stats = append(sheet.Stats, statOf(m, u, stat))
		}
		for _, v := range u.Slots[state.UnitHeld].Items() {
			sheet.Entries = append(sheet.Entries, entryOf(m, state.AsHeld(v)))
		}
	})
	return sheet, err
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
	return g.loop.AsUnit(value.Text(name), diag.Pos{})
}

func orNone(m *resolve.Machine, work func() value.Value) (v value.Value) {
	if fault := m.Try(func() { v = work() }); fault != nil && (fault.Code == diag.Limit || fault.Code == diag.Canceled) {
		m.Fail(diag.Pos{}, fault)
	}
	return v
}

var kindNames = map[model.SpecKind]string{model.Option: "stat", model.Track: "track", model.State: "state"}

func statOf(m *resolve.Machine, u *state.Unit, stat *model.Stat) Stat {
	spec := u.Sheet().Of.Specs[stat.ID]
	line := Stat{Name: stat.PublicName(), Kind: kindNames[spec.Kind], About: spec.About, Hidden: spec.Hidden || stat == m.Rules.Out}
	line.Value = orNone(m, func() value.Value { return m.Stat(u, stat, &spec.Pos) })
	line.Base = orNone(m, func() value.Value { return m.Base(u, stat, spec.Pos) })
	line.Cost = orNone(m, func() value.Value { return m.StatCost(u, stat) })
	if spec.Kind == model.Track {
		line.Full = orNone(m, func() value.Value { return m.Full(u, stat, spec.Pos) })
	}
	return line
}

func entryOf(m *resolve.Machine, h *state.Held) Entry {
	read := func(index int) value.Value { return orNone(m, func() value.Value { return m.HeldValue(h, index) }) }
	entry := Entry{
		Noun: h.Trait.Noun, Name: h.Name(), Label: read(model.LabelSpec).Filled(), Note: read(model.NoteSpec).Filled(), About: read(model.AboutSpec).Filled(),
		Level: read(model.LevelSpec), Applied: h.Entry == nil, Granted: h.Entry != nil && h.Entry.Granted, Off: !resolve.IsOn(h),
	}
	levels, _ := read(model.LevelsSpec).AsList()
	entry.HasLevels = len(levels) > 1 || entry.Level != value.Int(1)
	if !entry.Applied && !entry.Granted {
		entry.Cost, entry.Price = read(model.CostSpec), orNone(m, func() value.Value { return m.Price(h) })
	}
	for index, spec := range h.Trait.Specs {
		if index > model.NoteSpec && spec.Kind == model.Option {
			if v := orNone(m, func() value.Value { v, _, _ := m.HeldGiven(h, index); return v }); !v.IsNone() {
				entry.Options = append(entry.Options, EntryOption{spec.Name, v})
			}
		}
	}
	var facets []*state.Held
	orNone(m, func() (none value.Value) { facets = m.PricedFacets(h); return none })
	for _, facet := range facets {
		entry.Inside = append(entry.Inside, entryOf(m, facet))
	}
	for inner := range h.Inside {
		if !slices.Contains(facets, inner) {
			entry.Inside = append(entry.Inside, entryOf(m, inner))
		}
	}
	return entry
}
