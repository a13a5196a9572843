package workbench

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
)

// A candidate is something that points can be spent on, which is to be measured.
type candidate struct {
	label      string // "Armor 2", "Strength +1"
	noun, name string
	isTrait    bool
	// item returns the line that buys it on a sheet, or nil if that sheet cannot.
	item func(runtime.Sheet) lang.Item
}

// sameThing reports whether two candidates are the same stat or trait, perhaps at different levels.
func (c candidate) sameThing(other candidate) bool {
	return c.noun == other.noun && c.name == other.name
}

// statCandidates returns one step up in each stat that has a price.
func (a *appraiser) statCandidates(ctx context.Context) []candidate {
	var candidates []candidate
	game := a.rules.NewGame(runtime.Options{})
	for _, stat := range a.subjects[0].sheet.Stats {
		if stat.Cost.IsNone() {
			continue
		}
		label, raised := stat.Name+" +1", map[string]lang.Item{}
		for _, s := range a.subjects {
			from, to := nextValue(ctx, game, s.sheet, stat.Name)
			if to.IsNone() {
				continue
			}
			raised[s.sheet.Name] = assignment(stat.Name, to)
			if oneMore(from) != to {
				label = stat.Name + " +1 step"
			}
		}
		raise := func(buyer runtime.Sheet) lang.Item { return raised[buyer.Name] }
		candidates = append(candidates, candidate{label: label, noun: stat.Kind, name: stat.Name, item: raise})
	}
	return candidates
}

// nextValue returns a stat's value on a sheet, and the next that it allows: the least number above it, or else whatever
// is listed after it. With no such value, a whole number goes up by 1, and anything else gives none.
func nextValue(ctx context.Context, game *runtime.Game, sheet runtime.Sheet, name string) (from, to value.Value) {
	place := slices.IndexFunc(sheet.Stats, func(stat runtime.Stat) bool { return stat.Name == name })
	if place < 0 {
		return from, to
	}
	from = sheet.Stats[place].Base
	var allowed []value.Value
	_ = engine.Look(ctx, game, func(r *resolve.Resolver) { // a list that cannot be worked out counts as no list
		u := r.Units.AsUnit(value.Text(sheet.Name), diag.Pos{})
		noun := u.Sheet().Of
		if spec := noun.Specs[noun.Stats[place].ID]; spec.Allowed != nil {
			allowed = r.Items(r.Steady(spec.Allowed, u, nil), spec.Pos)
		}
	})
	if from.Kind() == value.KindNumber {
		allowed = slices.SortedFunc(slices.Values(allowed), value.Order)
	}
	at := slices.IndexFunc(allowed, func(v value.Value) bool { return value.Equal(v, from) })
	if at >= 0 && at+1 < len(allowed) {
		return from, allowed[at+1]
	}
	return from, oneMore(from)
}

func oneMore(v value.Value) value.Value {
	if n, isWhole := v.AsInt(); isWhole {
		return value.Int(n + 1)
	}
	return value.Value{}
}

// standaloneTraits returns what a sheet can list by itself, which leaves out facets.
func standaloneTraits(rules *runtime.Ruleset) []runtime.Declaration {
	return slices.DeleteFunc(declaredAs(rules, "trait"), func(d runtime.Declaration) bool { return d.Noun == "facet" })
}

func holds(sheet runtime.Sheet, trait runtime.Declaration) bool {
	return slices.ContainsFunc(sheet.Entries, func(e runtime.Entry) bool { return e.Noun == trait.Noun && e.Name == trait.Name })
}

// candidates returns the requested trait at each of its first few levels. anyLevel says that it has no list of levels.
func (r request) candidates(ctx context.Context, rules *runtime.Ruleset, most int) (candidates []candidate, anyLevel bool) {
	declared := engine.Body(rules, r.trait.Noun, r.trait.Name)
	levels := []value.Value{r.level}
	if r.level.IsNone() {
		levels, anyLevel = levelsOf(ctx, rules, r.trait, declared)
	}
	choices := slices.Concat(r.choices, firstAllowedOptions(declared, r.choices))
	for _, level := range levels[:min(len(levels), most)] {
		label := r.trait.Name
		if len(levels) > 1 || level != value.Int(1) || !r.level.IsNone() {
			label += " " + level.Quoted()
		}
		entry := &lang.Decl{
			Noun: nameNode(r.trait.Noun),
			Name: nameNode(r.trait.Name),
			Body: slices.Concat([]lang.Item{assignment("level", level)}, choices),
		}
		buy := func(buyer runtime.Sheet) lang.Item {
			if holds(buyer, r.trait) {
				return nil
			}
			return entry
		}
		candidates = append(candidates, candidate{label: label, noun: r.trait.Noun, name: r.trait.Name, isTrait: true, item: buy})
	}
	return candidates, anyLevel
}

// levelsOf returns the levels that a trait lists, other than 0. If it lists none but its body uses its level,
// any level will do, and they count from 1.
func levelsOf(ctx context.Context, rules *runtime.Ruleset, trait runtime.Declaration, body []lang.Item) (levels []value.Value, anyLevel bool) {
	for _, level := range listedLevels(ctx, rules, trait) {
		if n, isNumber := level.AsFloat(); !isNumber || n != 0 {
			levels = append(levels, level)
		}
	}
	if len(levels) > 0 {
		return levels, false
	}
	if !slices.ContainsFunc(body, usesLevel) {
		return []value.Value{value.Int(1)}, false
	}
	for level := range int64(mostLevels) {
		levels = append(levels, value.Int(level+1))
	}
	return levels, true
}

// listedLevels evaluates noun.Name.levels. It returns none for levels that depend on who holds the trait.
func listedLevels(ctx context.Context, rules *runtime.Ruleset, trait runtime.Declaration) []value.Value {
	qualified := &lang.Field{Owner: nameNode(trait.Noun), Name: nameNode(trait.Name)}
	read := &lang.Eval{Expr: &lang.Field{Owner: qualified, Name: nameNode("levels")}}
	listed, err := engine.Eval(ctx, rules.NewGame(runtime.Options{}), read)
	if err != nil {
		return nil
	}
	levels, _ := listed.AsList()
	return levels
}

// usesLevel reports whether an item of a trait reads or declares a level.
func usesLevel(item lang.Item) bool {
	var words []string
	lang.Inspect(item, func(node lang.Node) bool {
		switch node := node.(type) {
		case *lang.Name:
			words = append(words, node.Text)
		case *lang.Field:
			words = append(words, node.Name.Text)
		case *lang.Value:
			words = append(words, node.Name.Text)
		case *lang.Lua:
			// Lua has no tree here, so any of its words may be a read.
			words = append(words, strings.FieldsFunc(node.Body, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })...)
		}
		return true
	})
	return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(word, "level") })
}

// firstAllowedOptions sets each option that has no default, and is not among those given, to its first allowed value.
func firstAllowedOptions(traitBody, given []lang.Item) []lang.Item {
	var items []lang.Item
	for _, item := range traitBody {
		option, ok := item.(*lang.Value)
		if !ok || option.Keyword != "option" || option.Value != nil || valueGivenTo(option.Name.Text, given) != nil {
			continue
		}
		if allowed := valueGivenTo("allowed", option.Attrs); allowed != nil {
			first := &lang.Index{Owner: allowed, Key: expressionOf(value.Int(1))}
			items = append(items, &lang.Value{Name: option.Name, Value: first})
		}
	}
	return items
}

// valueGivenTo returns what some items set a name to, or nil.
func valueGivenTo(name string, items []lang.Item) lang.Expr {
	for _, item := range items {
		if v, ok := item.(*lang.Value); ok && value.Fold(v.Name.Text) == value.Fold(name) {
			return v.Value
		}
	}
	return nil
}
