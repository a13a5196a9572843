package workbench

import (
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A request is a trait as the user asked for it.
type request struct {
	trait   runtime.Declaration
	level   value.Value // none for each level
	choices []lang.Item // options and facets
}

// parseRequest reads a text that is written like a sheet's entry. The noun may be left out, and the name needs no quotes.
func parseRequest(rules *runtime.Ruleset, text string) (request, error) {
	return parseRequestAmong(standaloneTraits(rules), text)
}

func parseRequestAmong(traits []runtime.Declaration, text string) (request, error) {
	header, block, hasBlock := strings.Cut(text, "{")
	header = strings.TrimSpace(header)
	block, closed := strings.CutSuffix(strings.TrimSpace(block), "}")
	if hasBlock && !closed {
		return request{}, diag.New(diag.Pos{}, diag.Syntax, "the { after %s is never closed", header).WithFix("end with }")
	}

	// A number at the end is a level, unless it is part of the name.
	var r request
	var err error
	r.trait, err = findTrait(traits, header)
	if name, level, hasLevel := cutLevel(header); err != nil && hasLevel {
		r.level = value.Int(level)
		r.trait, err = findTrait(traits, name)
	}
	if err != nil {
		return request{}, err
	}

	choices, faults := lang.Parse(&diag.Source{Name: "input", Text: strings.TrimSpace(block)}, limit.Limits{})
	if faults.Failed() {
		return request{}, faults.Sorted()
	}
	r.choices = choices
	return r, nil
}

func cutLevel(header string) (name string, level int64, found bool) {
	space := strings.LastIndexFunc(header, unicode.IsSpace)
	if space < 0 {
		return header, 0, false
	}
	level, err := strconv.ParseInt(strings.TrimSpace(header[space:]), 10, 64)
	return strings.TrimSpace(header[:space]), level, err == nil
}

// findTrait finds a trait by its name, with or without its noun. An exact spelling wins over the others.
func findTrait(traits []runtime.Declaration, name string) (runtime.Declaration, error) {
	var found, exact []runtime.Declaration
	var allNames []string
	unquoted := strings.ReplaceAll(name, `"`, "")
	for _, d := range traits {
		allNames = append(allNames, d.Name)
		if value.Fold(name) == value.Fold(d.Name) || value.Fold(name) == value.Fold(d.Noun+d.Name) {
			found = append(found, d)
		}
		if unquoted == d.Name || unquoted == d.Noun+" "+d.Name {
			exact = append(exact, d)
		}
	}
	if len(exact) > 0 {
		found = exact
	}
	// A facet that is declared inside a trait gives way to other things of its name.
	if general := slices.DeleteFunc(slices.Clone(found), func(d runtime.Declaration) bool { return d.Owner != "" }); len(general) > 0 {
		found = general
	}
	switch len(found) {
	case 0:
		return runtime.Declaration{}, diag.New(diag.Pos{}, diag.Unknown, "there is no power or other trait called %s", name).
			WithFix("if it is in a file of your own, load that with -r").Suggest(name, slices.Values(allNames))
	case 1:
		return found[0], nil
	}
	var spellings []string
	for _, d := range found {
		spelling := d.Noun + " " + d.Name
		if d.Owner != "" {
			spelling = d.Owner + " { " + spelling + " }"
		}
		spellings = append(spellings, spelling)
	}
	return runtime.Declaration{}, diag.New(diag.Pos{}, diag.Unknown, "more than one trait is called %s", name).
		WithFix("say which: %s", strings.Join(spellings, ", or "))
}
