package model

// A Property is a built-in name after a dot. A ruleset's own names hide these.
type Property uint8

// The properties.
const (
	NoProperty Property = iota
	PropName
	PropNoun
	PropBase
	PropFull
	PropSource
	PropSpent
	PropProblems
	PropSide
	PropHolding
	PropSheet
	PropTrait
	PropHolder
	PropParent
	PropFacets
	PropParts
	PropSubtotal
	PropRounds
	PropEnds
	PropRound
	PropScene
	PropUnits
	PropTurn
	PropOrder
	PropRank
	PropSuit
	PropColor
	PropJoker
	PropLeft
	PropAction
	PropActor
	PropTarget
	PropVia
	PropStopped
	PropWinner
	PropValue
	PropChance
	PropAbout
	propertyCount
)

// Owners is a set of the kinds of thing that have properties.
type Owners uint8

// The owners.
const (
	OfUnit Owners = 1 << iota
	OfHeld
	OfGame
	OfCard
	OfDeck
	OfMove
	OfRecord // that an action, fight or odds gives
	OfDeclared

	OfAnything = ^Owners(0)
)

var properties = [propertyCount]struct {
	name   string
	owners Owners
}{
	PropName:     {"name", OfUnit | OfHeld | OfCard | OfMove | OfDeclared},
	PropNoun:     {"noun", OfUnit | OfHeld},
	PropBase:     {"base", OfUnit | OfHeld},
	PropFull:     {"full", OfUnit | OfHeld},
	PropSource:   {"source", OfUnit | OfHeld},
	PropSpent:    {"spent", OfUnit},
	PropProblems: {"problems", OfUnit},
	PropSide:     {"side", OfUnit},
	PropHolding:  {"holding", OfUnit},
	PropSheet:    {"sheet", OfUnit},
	PropTrait:    {"trait", OfHeld},
	PropHolder:   {"holder", OfHeld},
	PropParent:   {"parent", OfHeld},
	PropFacets:   {"facets", OfHeld},
	PropParts:    {"parts", OfHeld},
	PropSubtotal: {"subtotal", OfHeld},
	PropRounds:   {"rounds", OfHeld | OfRecord},
	PropEnds:     {"ends", OfHeld},
	PropRound:    {"round", OfGame},
	PropScene:    {"scene", OfGame},
	PropUnits:    {"units", OfGame},
	PropTurn:     {"turn", OfGame},
	PropOrder:    {"order", OfGame},
	PropRank:     {"rank", OfCard},
	PropSuit:     {"suit", OfCard},
	PropColor:    {"color", OfCard},
	PropJoker:    {"joker", OfCard},
	PropLeft:     {"left", OfDeck},
	PropAction:   {"action", OfMove},
	PropActor:    {"actor", OfMove | OfRecord},
	PropTarget:   {"target", OfMove | OfRecord},
	PropVia:      {"via", OfMove | OfRecord},
	PropStopped:  {"stopped", OfRecord},
	PropWinner:   {"winner", OfRecord},
	PropValue:    {"value", OfRecord},
	PropChance:   {"chance", OfRecord},
	PropAbout:    {"about", OfDeclared},
}

var propertyNamed = func() map[string]Property {
	named := make(map[string]Property, propertyCount)
	for p := NoProperty + 1; p < propertyCount; p++ {
		named[p.String()] = p
	}
	return named
}()

func (p Property) String() string { return properties[p].name }

// Is reports whether any of the owners has the property.
func (p Property) Is(owners Owners) bool { return properties[p].owners&owners != 0 }

// PropertyNames returns the names of the properties that any of the owners has.
func PropertyNames(owners Owners) []string {
	var names []string
	for p := range propertyCount {
		if p.Is(owners) {
			names = append(names, p.String())
		}
	}
	return names
}
