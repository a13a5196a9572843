package workbench

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// An entry is a trait as a sample sheet lists it.
type entry struct {
	trait   *model.Trait
	level   value.Value
	choices []lang.Item // its options, and whatever else the user wrote inside it
	facet   *entry
}

func (e entry) item() *lang.Decl {
	body := slices.Concat([]lang.Item{assignment("level", e.level)}, e.choices)
	if e.facet != nil {
		body = append(body, e.facet.item())
	}
	return &lang.Decl{Noun: nameNode(e.trait.Noun), Name: nameNode(e.trait.Name()), Body: body}
}

// title returns the trait's name, with its level unless that is 1.
func (e entry) title() string {
	if e.level == value.Int(1) {
		return e.trait.Name()
	}
	return e.trait.Name() + " " + e.level.Quoted()
}

func (e entry) at(level value.Value) entry {
	e.level = level
	return e
}

func (e entry) withFacet(facet entry) entry {
	e.facet = &facet
	return e
}

func (e entry) withOption(name string, v lang.Expr) entry {
	others := slices.DeleteFunc(slices.Clone(e.choices), func(item lang.Item) bool { return valueGivenTo(name, []lang.Item{item}) != nil })
	e.choices = append(others, &lang.Value{Name: nameNode(name), Value: v})
	return e
}

// hasPrice is false for an entry that leaves out an option that its price depends on.
func (e entry) hasPrice() bool {
	for index, option := range e.trait.Specs {
		isMissing := option.Kind == model.Option && option.Default == nil && valueGivenTo(option.Name, e.choices) == nil
		isRead := func(member *model.Member) bool { return member.IndexIn(e.trait.Shape) == index }
		if isMissing && (option.Cost != nil || priceReads(e.trait, isRead)) {
			return false
		}
	}
	return e.facet == nil || e.facet.hasPrice()
}
