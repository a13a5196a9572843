package appraise

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/cast"
	"github.com/cowl-lang/cowl/internal/lazy"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A purchase is something that points can be spent on.
type purchase struct {
	label string // "Armor 2", "Strength +1"
	noun  string
	name  string
	// item returns the line that buys it on a sheet, or "" if that sheet cannot.
	item func(runtime.Sheet) string
}

func (p purchase) sameThing(other purchase) bool { return p.noun == other.noun && p.name == other.name }

// statPurchases returns one more of each stat that has a price.
func statPurchases(sheet runtime.Sheet) (purchases []purchase) {
	for _, stat := range sheet.Stats {
		if stat.Cost.IsNone() {
			continue
		}
		purchases = append(purchases, purchase{stat.Name + " +1", stat.Kind, stat.Name, func(buyer runtime.Sheet) string {
			for _, own := range buyer.Stats {
				if base, ok := own.Base.AsInt(); ok && own.Name == stat.Name {
					return fmt.Sprintf("%s = %d", stat.Name, base+1)
				}
			}
			return ""
		}})
	}
	return purchases
}

// An order is a trait as the user asked for it.
type order struct {
	trait runtime.Declaration
	level string // "" for each level
	body  string // options and facets
}

var trailingLevel = lazy.Regexp(`^(.*\S)\s+(-?\d+)$`)

// parseOrder reads a text that is written like a sheet's entry, of which only the name is needed.
func parseOrder(rules *runtime.Ruleset, text string) (order, error) {
	name, body, hasBody := strings.Cut(text, "{")
	body, closed := strings.CutSuffix(strings.TrimSpace(body), "}")
	if hasBody && !closed {
		return order{}, diag.New(diag.Pos{}, diag.Syntax, "the { after %s is never closed", strings.TrimSpace(name)).WithFix("end with }")
	}
	name = strings.TrimSpace(name)
	trait, err := findTrait(rules, name)
	if parts := trailingLevel().FindStringSubmatch(name); err != nil && parts != nil {
		trait, err = findTrait(rules, parts[1])
		return order{trait, parts[2], body}, err
	}
	return order{trait, "", body}, err
}

func findTrait(rules *runtime.Ruleset, name string) (runtime.Declaration, error) {
	var found []runtime.Declaration
	var names, spellings []string
	for _, d := range traits(rules) {
		if names = append(names, d.Name); value.Fold(name) == value.Fold(d.Name) || value.Fold(name) == value.Fold(d.Noun+d.Name) {
			found, spellings = append(found, d), append(spellings, d.Noun+" "+d.Name)
		}
	}
	switch len(found) {
	case 0:
		return runtime.Declaration{}, diag.New(diag.Pos{}, diag.Unknown, "there is no power or other trait called %s", name).
			WithFix("if it is in a file of your own, load that with -r").Suggest(name, slices.Values(names))
	case 1:
		return found[0], nil
	}
	return runtime.Declaration{}, diag.New(diag.Pos{}, diag.Unknown, "more than one trait is called %s", name).
		WithFix("say which: %s", strings.Join(spellings, ", or "))
}

// traits returns what a sheet can list by itself, which leaves out facets.
func traits(rules *runtime.Ruleset) []runtime.Declaration {
	return slices.DeleteFunc(cast.Declared(rules, "trait"), func(d runtime.Declaration) bool { return d.Noun == "facet" })
}

// purchases returns the order at each of its first few levels. open says that it may have any level.
func (o order) purchases(ctx context.Context, rules *runtime.Ruleset, mostLevels int) (purchases []purchase, open bool) {
	levels := []string{o.level}
	if o.level == "" {
		levels, open = levelsOf(ctx, rules, o.trait)
	}
	body := o.body + "\n" + o.neededOptions()
	for _, level := range levels[:min(len(levels), mostLevels)] {
		label := o.trait.Name
		if len(levels) > 1 || level != "1" || o.level != "" {
			label += " " + level
		}
		entry := fmt.Sprintf("%s %s {\nlevel = %s\n%s}", o.trait.Noun, quoted(o.trait.Name), level, body)
		purchases = append(purchases, purchase{label, o.trait.Noun, o.trait.Name, func(buyer runtime.Sheet) string {
			if holds(buyer, o.trait) {
				return ""
			}
			return entry
		}})
	}
	return purchases, open
}

func quoted(name string) string { return value.Text(name).Quoted() }

func holds(sheet runtime.Sheet, trait runtime.Declaration) bool {
	return slices.ContainsFunc(sheet.Entries, func(e runtime.Entry) bool { return e.Noun == trait.Noun && e.Name == trait.Name })
}

var mentionsLevel = lazy.Regexp(`\blevel\b`)

// levelsOf returns the levels that a trait lists. If it lists none but depends on its level, it is open, and they count from 1.
func levelsOf(ctx context.Context, rules *runtime.Ruleset, trait runtime.Declaration) (levels []string, open bool) {
	result, _ := rules.NewGame(runtime.Options{}).Eval(ctx, trait.Noun+"."+trait.Word+".levels") // a trait need not have any
	listed, _ := result.Value.AsList()
	for _, level := range listed {
		if n, isNumber := level.AsFloat(); !isNumber || n != 0 {
			levels = append(levels, level.Quoted())
		}
	}
	switch {
	case len(levels) > 0:
		return levels, false
	case slices.ContainsFunc(trait.Items, mentionsLevel().MatchString):
		for level := range levelsOfOne {
			levels = append(levels, strconv.Itoa(level+1))
		}
		return levels, true
	}
	return []string{"1"}, false
}

// neededOptions sets each option that has no default, and was not given, to the first choice that it allows.
func (o order) neededOptions() (items string) {
	for _, text := range o.trait.Items {
		if !strings.HasPrefix(text, "option ") {
			continue
		}
		parsed, _ := lang.Parse(&diag.Source{Text: text}, limit.Limits{}.OrDefaults()) // it has been read once already
		for _, item := range parsed {
			option, ok := item.(*lang.Value)
			if !ok || option.Value != nil || regexp.MustCompile(`\b`+regexp.QuoteMeta(option.Name.Text)+`\s*=`).MatchString(o.body) {
				continue
			}
			for _, attr := range option.Attrs {
				if allowed, ok := attr.(*lang.Value); ok && allowed.Name.Text == "allowed" && allowed.Value != nil {
					items += fmt.Sprintf("%s = (%s)[1]\n", option.Name.Text, allowed.Value.Source())
				}
			}
		}
	}
	return items
}
