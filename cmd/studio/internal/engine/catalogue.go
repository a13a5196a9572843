package engine

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

type catalogueRequest struct {
	project
	Noun string
	// Names, if there are any, are the only traits to list. Owner is the trait that they are the facets of.
	Names []string
	Owner string
}

// An offer is a trait that a sheet may take.
type offer struct {
	Noun, Name, Owner, About string
	Listing                  *workbench.Listing
	Options                  []assist.Option
}

func (c call) catalogue(ctx context.Context, r catalogueRequest) (offers []offer, _ error) {
	rules, err := c.load(ctx, r.Files, r.rules())
	if err != nil {
		return nil, err
	}
	declarations, err := rules.List(r.Noun)
	if err != nil {
		return nil, err
	}
	if len(r.Names) > 0 {
		declarations = pickNamed(declarations, r.Names, r.Owner)
	}
	listings, err := workbench.PriceList(ctx, rules, declarations)
	if err != nil {
		return nil, err
	}
	for i, d := range declarations {
		if listings[i] != nil {
			offers = append(offers, offer{d.Noun, d.Name, d.Owner, d.About, listings[i], assist.OptionsOf(d)})
		}
	}
	return offers, nil
}

type pricesRequest struct {
	project
	Sheet string
	// Noun asks for all of a kind, and Held for some that are on the sheet.
	Noun string
	Held []traitName
}

// A traitName's Owner is the entry that it is in, if any.
type traitName struct{ Noun, Name, Owner string }

// A quote is a trait's levels, and what each would cost one sheet.
type quote struct {
	Trait   traitName
	Listing *workbench.Listing
}

func (c call) prices(ctx context.Context, r pricesRequest) (quotes []quote, _ error) {
	rules, err := c.load(ctx, r.Files, r.rules())
	if err != nil {
		return nil, err
	}
	all := rules.Declarations()
	ofNoun := func(noun string) []runtime.Declaration {
		return slices.DeleteFunc(slices.Clone(all), func(d runtime.Declaration) bool { return value.Fold(d.Noun) != value.Fold(noun) })
	}
	declarations := ofNoun(r.Noun)
	var names []traitName
	for _, d := range declarations {
		names = append(names, traitName{Noun: d.Noun, Name: d.Name})
	}
	for _, held := range r.Held {
		for _, d := range pickNamed(ofNoun(held.Noun), []string{held.Name}, held.Owner) {
			declarations = append(declarations, d)
			names = append(names, held)
		}
	}
	listings, err := workbench.PricesOn(ctx, rules, r.Sheet, declarations)
	for i, listing := range listings {
		if listing != nil {
			quotes = append(quotes, quote{names[i], listing})
		}
	}
	return quotes, err
}

// pickNamed returns one declaration for each name. Facets may share a name, and the owner's own then comes first.
func pickNamed(all []runtime.Declaration, names []string, owner string) (picked []runtime.Declaration) {
	for _, name := range names {
		same := slices.DeleteFunc(slices.Clone(all), func(d runtime.Declaration) bool { return d.Name != name })
		if len(same) == 0 {
			continue
		}
		i := slices.IndexFunc(same, func(d runtime.Declaration) bool { return d.Owner == owner })
		if i < 0 {
			i = slices.IndexFunc(same, func(d runtime.Declaration) bool { return d.Owner == "" })
		}
		picked = append(picked, same[max(i, 0)])
	}
	return picked
}
