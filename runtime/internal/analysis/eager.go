package analysis

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A named unit is built when it is first needed. That gives the same unit as building it at the start of the game,
// unless its tracks and states, or their bounds, read something outside the unit. Such a sheet is eager: its unit is
// built at the start, so that it is clamped whenever what it reads changes. When in doubt, a sheet counts as eager.

// EagerSheets returns the sheets that are known to be eager and the eager ones among sheets, in order of name.
func EagerSheets(known, sheets []*model.Sheet, budget link.Budget) []*model.Sheet {
	eager := slices.Clone(known)
	for _, sheet := range sheets {
		readsOutside := newSheetWalk(sheet, budget).run()
		if readsOutside {
			eager = append(eager, sheet)
		}
	}
	slices.SortStableFunc(eager, func(x, y *model.Sheet) int { return strings.Compare(x.Name(), y.Name()) })
	return eager
}

// A sheetWalk visits every formula that one sheet's tracks and states depend on.
// It calls a value "own" if it is known to be the unit, one of its held copies, or a list of those.
type sheetWalk struct {
	budget  link.Budget
	sheet   *model.Sheet
	entries []*model.Entry // inner and granted ones too
	rules   []*model.Rule  // that modify a stat or a copy's value

	visited       map[visit]bool // whether the result of each is own
	hasSeenPrices bool
	readsOutside  bool
}

// A visit is a routine, and which of its locals hold own values.
type visit struct {
	routine *model.Routine
	own     localSet
}

// A localSet has a bit for each of the first 64 locals.
type localSet uint64

func (s localSet) has(slot int) bool      { return s&(1<<slot) != 0 }
func (s localSet) with(slot int) localSet { return s | 1<<slot }

func newSheetWalk(sheet *model.Sheet, budget link.Budget) *sheetWalk {
	w := &sheetWalk{budget: budget, sheet: sheet, visited: map[visit]bool{}}
	seen := map[*model.Trait]bool{}
	var addEntries func([]*model.Entry)
	addConduct := func(c *model.Conduct) {
		for _, rule := range c.Rules {
			if rule.Kind == model.ModifyStat || rule.Kind == model.ModifyValue {
				w.rules = append(w.rules, rule)
			}
		}
		addEntries(c.Entries)
	}
	addEntries = func(entries []*model.Entry) {
		for _, entry := range entries {
			w.entries = append(w.entries, entry)
			addEntries(entry.Inside)
			if !seen[entry.Trait] {
				seen[entry.Trait] = true
				addConduct(&entry.Trait.Conduct)
			}
		}
	}
	addConduct(&sheet.Of.Conduct)
	addConduct(&sheet.Conduct)
	return w
}

// run walks the sheet, and reports whether it may read anything outside its unit.
func (w *sheetWalk) run() (readsOutside bool) {
	if slices.ContainsFunc(w.rules, (*model.Rule).Switches) {
		return true
	}
	for _, stat := range w.sheet.Of.Stats {
		if w.sheet.Of.Specs[stat.ID].Kept() {
			w.statBase(stat)
			w.statModifiers(stat)
		}
	}
	for _, entry := range w.entries {
		for index, spec := range entry.Trait.Specs {
			if spec.Kept() || index == model.ActiveSpec {
				w.heldValue(entry, index)
			}
		}
	}
	return w.readsOutside
}

func (w *sheetWalk) spec(spec *model.Spec) { w.formulas(spec.Default, spec.Min, spec.Max) }

func (w *sheetWalk) given(all []model.Given, index int) {
	for _, given := range all {
		if given.Index == index {
			w.formulas(given.Value)
		}
	}
}

func (w *sheetWalk) statBase(stat *model.Stat) {
	w.spec(w.sheet.Of.Specs[stat.ID])
	w.given(w.sheet.Given, stat.ID)
}

func (w *sheetWalk) statModifiers(stat *model.Stat) {
	if w.sheet.Of.Specs[stat.ID].Kind == model.State {
		return
	}
	for _, rule := range w.rules {
		if rule.Stat == stat || rule.Which != nil {
			w.formulas(rule.Which, rule.When, rule.Body)
		}
	}
}

func (w *sheetWalk) heldValue(entry *model.Entry, index int) {
	if index == model.PriceSpec {
		w.prices()
	}
	w.spec(entry.Trait.Specs[index])
	w.given(entry.Given, index)
	for _, rule := range w.rules {
		if rule.Kind == model.ModifyValue && rule.Field.IndexIn(entry.Trait.Shape) == index {
			w.formulas(rule.When, rule.Body)
		}
	}
}

// prices visits all that the unit's prices depend on.
func (w *sheetWalk) prices() {
	if w.hasSeenPrices {
		return
	}
	w.hasSeenPrices = true
	for _, stat := range w.sheet.Of.Stats {
		if cost := w.sheet.Of.Specs[stat.ID].Cost; cost != nil {
			w.formulas(cost)
			w.statBase(stat)
		}
	}
	for _, entry := range w.entries {
		for index, spec := range entry.Trait.Specs {
			if spec.Cost != nil || index == model.CostSpec || index == model.PriceSpec || index == model.StageSpec {
				w.formulas(spec.Cost)
				w.heldValue(entry, index)
			}
		}
	}
}

func (w *sheetWalk) formulas(routines ...*model.Routine) {
	for _, routine := range routines {
		w.routine(routine, 0)
	}
}

// routine visits all that a routine reads, and reports whether its result is own.
func (w *sheetWalk) routine(routine *model.Routine, own localSet) (isOwn bool) {
	if routine == nil || w.readsOutside || routine.Body.Op == model.Const && routine.Body.Extra == nil {
		return false
	}
	key := visit{routine, own}
	if isOwn, isVisited := w.visited[key]; isVisited {
		return isOwn
	}
	w.visited[key] = false
	w.budget.Charge(1+len(w.entries)/8, 0, w.sheet.Pos)
	const mostVisits = 500 // building the unit is cheaper than looking further
	w.readsOutside = len(w.visited) > mostVisits
	isOwn = w.node(routine.Body, own)
	w.visited[key] = isOwn
	return isOwn
}

// node visits all that n reads, and reports whether its result is own.
func (w *sheetWalk) node(n *model.Node, own localSet) (isOwn bool) {
	for _, extra := range n.Extra {
		if extra != nil {
			w.node(extra, 0)
		}
	}
	switch n.Op {
	case model.Self, model.This:
		return true
	case model.Local:
		return own.has(n.Slot)
	case model.Subtotal:
		w.prices()
	case model.Setting:
		w.spec(&n.Global().Spec)
	case model.Field:
		return w.field(n, own)
	case model.Index:
		w.index(n, own)
	case model.Call:
		return w.call(n, own)
	case model.Collect, model.Yield:
		return w.node(n.Kids[0], own)
	case model.For:
		listIsOwn := w.node(n.Kids[0], own)
		if listIsOwn {
			own = own.with(n.Slot)
		}
		return w.node(n.Kids[1], own)
	case model.If: // of a comprehension, so it has no else
		w.node(n.Kids[0], own)
		return w.node(n.Kids[1], own)
	case model.Const, model.List, model.Template, model.Not, model.And, model.Or, model.Arithmetic, model.Comparison,
		model.Contains, model.Range, model.Conditional:
		for _, kid := range n.Kids {
			w.node(kid, own)
		}
	default:
		w.readsOutside = true
	}
	return false
}

func (w *sheetWalk) field(n *model.Node, own localSet) (isOwn bool) {
	owner := n.Kids[0]
	isTableRow := owner.Table() != nil && owner.Known.Sort == model.RecordSort
	ownerIsOwn := w.node(owner, own)
	if !ownerIsOwn {
		// Any other owner could be another unit, the game, or a text that names one.
		w.readsOutside = w.readsOutside || !isTableRow
		return false
	}
	view := owner.Member()
	return w.member(n.Member(), view.IsView() && view.Property == model.PropBase)
}

// member visits a name after a dot, both as the unit's and as a value of each of its copies.
func (w *sheetWalk) member(member *model.Member, isBase bool) (isOwn bool) {
	isDeclared := member.Stat != nil && w.sheet.Of.Specs[member.Stat.ID] != nil
	if isDeclared {
		w.statBase(member.Stat)
		if !isBase {
			w.statModifiers(member.Stat)
		}
	}
	for _, entry := range w.entries {
		if index := member.IndexIn(entry.Trait.Shape); index >= 0 {
			isDeclared = true
			w.heldValue(entry, index)
		}
	}
	switch member.Property {
	case model.PropSpent, model.PropSubtotal:
		w.prices()
	case model.PropProblems:
		w.readsOutside = true
	case model.PropBase, model.PropFull, model.PropHolder, model.PropParent, model.PropFacets, model.PropParts:
		return !isDeclared
	}
	return false
}

func (w *sheetWalk) index(n *model.Node, own localSet) {
	owner, key := n.Kids[0], n.Kids[1]
	ownerIsOwn := w.node(owner, own)
	w.node(key, own)
	stat, isStat := key.Value.Thing().(*model.Stat)
	switch {
	case n.Table() != nil:
		w.formulas(n.Table().Routines...)
	case ownerIsOwn && isStat:
		w.member(stat.Member, false)
	case owner.Known.Sort != model.ListSort:
		w.readsOutside = true
	}
}

func (w *sheetWalk) call(n *model.Node, own localSet) (isOwn bool) {
	var ownArgs localSet
	for i, arg := range n.Kids {
		place := n.Site().Places[i]
		argIsOwn := w.node(arg, own)
		if argIsOwn && place != model.Open {
			ownArgs = ownArgs.with(place)
		}
	}
	switch builtIn := n.BuiltIn(); {
	case n.Define() != nil:
		return w.routine(n.Define().Body, ownArgs)
	case n.Calls(model.FnHas, model.FnLevel, model.FnHeld, model.FnTraits) && ownArgs.has(0):
		for _, entry := range w.entries {
			w.heldValue(entry, model.LevelSpec)
		}
		return n.Calls(model.FnHeld, model.FnTraits)
	case n.Calls(model.FnFirst, model.FnLast, model.FnHighest, model.FnLowest, model.FnSort):
		return ownArgs.has(0)
	case n.Calls(model.FnIs, model.FnKeys, model.FnCard):
	case builtIn == nil || builtIn.IsHosted() || builtIn.Call == nil:
		w.readsOutside = true
	}
	return false
}
