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
	Noun, Sheet string
}

// A quote is what a trait would cost one sheet, at each level.
type quote struct {
	Name  string
	Costs []value.Value
}

func (c call) prices(ctx context.Context, r pricesRequest) (quotes []quote, _ error) {
	rules, err := c.load(ctx, r.Files, r.rules())
	if err != nil {
		return nil, err
	}
	declarations, err := rules.List(r.Noun)
	if err != nil {
		return nil, err
	}
	prices, err := workbench.PricesOn(ctx, rules, r.Sheet, declarations)
	for i, costs := range prices {
		quotes = append(quotes, quote{declarations[i].Name, costs})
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
