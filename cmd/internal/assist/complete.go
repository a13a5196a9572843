package assist

import (
	"maps"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A Completion is what may be typed at a place. It is for the caller to narrow it to what has been typed so far.
type Completion struct {
	// Start is where the unfinished name starts. A candidate replaces the text from there up to the place.
	Start      int
	Candidates []Candidate // the likeliest first
}

// A Candidate is one name or keyword that may be typed.
type Candidate struct {
	Text   string
	Kind   Kind
	Detail string // what it is, like "action attack(actor, target)"
	About  string
}

// A Kind is a class of candidates, for choosing an icon.
type Kind int

// The kinds of candidate.
const (
	Keyword Kind = iota
	Field        // a step, an option, a column or the like
	Function
	Value
	Variable
)

// Complete returns what may be typed at an offset in a text.
func (v View) Complete(text string, offset int) Completion {
	c := completer{scope: newScope(cursorAt(text, offset), v), seen: map[string]bool{}}
	typed := c.complete()
	return Completion{Start: offset - len(typed), Candidates: c.candidates}
}

// The language's own words, by where they may start an item or follow a dot.
var (
	topWords       = strings.Fields("use ruleset setting define state unit trait facet action table deck scene on test lua patch drop")
	ruleWords      = strings.Fields("modify before after on require grant")
	unitNounWords  = slices.Concat(strings.Fields("stat track state action"), ruleWords)
	traitWords     = slices.Concat(strings.Fields("about cost levels option facet state track action"), ruleWords)
	entryWords     = strings.Fields("facet level label note")
	attributeWords = strings.Fields("min max allowed cost reset about hidden")
	statementWords = strings.Fields("if for require expect")
	unitFields     = strings.Fields("base full name noun sheet spent problems side source holding")
	copyFields     = strings.Fields("name noun trait holder parent facets parts subtotal active base full source ends rounds")
)

// A completer gathers the candidates for one place.
type completer struct {
	*scope
	candidates []Candidate
	seen       map[string]bool
}

// complete adds the candidates, and returns the unfinished name that they would replace.
func (c *completer) complete() (typed string) {
	if c.inProse {
		return ""
	}
	mayBeItem := c.Input != Expression || len(c.headers) > 0
	header, isHeader := readPartialHeader(c.item)
	if mayBeItem && isHeader && !c.nested && c.takesName(header) {
		c.addNames(header)
		return header.name
	}

	typed = lastWord(c.item)
	head := strings.TrimSuffix(c.item, typed)
	owner, isMember := ownerBefore(head)
	rule := readPartialRule(head)
	change, afterChange := cutKeyword(head, "patch", "drop", "grant")
	switch {
	case isMember:
		c.addAfterDot(owner)
	case !mayBeItem:
		c.addValues()
	case rule.keyword != "" && rule.target == "":
		c.addRuleTargets(rule)
	case change != "" && afterChange == "":
		c.addNouns()
	case head != "":
		c.addValues()
	case len(c.headers) > 0:
		c.addBlockItemStarts()
	case c.Input == Prompt:
		c.addValues()
		c.addNouns()
		c.addKeywords(statementWords...)
	default:
		c.addNouns()
	}
	return typed
}

// takesName reports whether the first word of a header really is a noun, and not the start of an expression.
func (c *completer) takesName(header partialHeader) bool {
	switch header.noun {
	case "use":
		return true
	case "on":
		return !strings.Contains(header.name, " ") // a condition follows the event
	}
	return len(c.visible(header.noun)) > 0 || c.isTraitNoun(header.noun)
}

// addNames adds what may follow a noun. That is nothing if the name is a new one.
func (c *completer) addNames(header partialHeader) {
	isEntry := c.isTraitNoun(header.noun) && c.listsEntries()
	switch {
	case header.noun == "use":
		c.addKeywords(c.Rulesets...)
	case header.noun == "on":
		c.addDeclarations(c.all.ofNoun("event"))
	case header.change != "" || header.extends || isEntry:
		for _, d := range c.visible(header.noun) {
			c.addDeclaration(AfterNoun(d.Name), d)
		}
	}
}

// listsEntries reports whether the cursor is right inside a sheet, or inside one of its entries.
func (c *completer) listsEntries() bool {
	decl := c.innermost()
	return decl != nil && (c.isUnitNoun(decl.Noun.Text) || c.inEntry())
}

// AfterNoun returns a name as it is written after its noun: bare if it reads back as itself, and otherwise quoted.
func AfterNoun(name string) string {
	decl := declIn(parseItem("noun " + name))
	if decl != nil && decl.Name.Text == name {
		return name
	}
	return value.Text(name).Quoted()
}

func (c *completer) addRuleTargets(rule partialRule) {
	c.addDeclarations(c.all.ofNoun("action"))
	if rule.reach != "" {
		return
	}
	c.addKeywords("incoming", "any")
	if rule.keyword == "modify" {
		c.addKeywords("self", "this", "parent")
	}
}

func (c *completer) addAfterDot(owner string) {
	if shape, _, isRecord := c.Variables[owner].AsRecord(); isRecord {
		c.addFields(shape.Names())
		return
	}
	owners := c.owners(owner)
	if len(owners) == 0 {
		c.addAfterUnknown(owner)
		return
	}
	c.addMembers(owners)
	switch {
	case owner == "base" || owner == "full": // these have only stats
	case c.isUnit(owners[0]):
		c.addFields(unitFields)
	case c.isTraitNoun(owners[0].Noun):
		c.addFields(copyFields)
	}
}

// addAfterUnknown adds what may follow a word and a dot: the names of its things if it is a noun, and otherwise any member.
func (c *completer) addAfterUnknown(word string) {
	if ofNoun := c.all.ofNoun(word); len(ofNoun) > 0 {
		c.addDeclarations(ofNoun)
	} else if c.Rules != nil {
		c.addDeclarations(c.stats())
		c.addFields(c.Rules.Members())
	}
}

// addNouns adds the words that start a declaration: the rules' own, and then the language's.
func (c *completer) addNouns() {
	c.addDeclarations(c.all.ofNoun("unit", "trait"))
	c.addKeywords(topWords...)
}

func (c *completer) addBlockItemStarts() {
	_, inAttributes := c.headers[len(c.headers)-1].(*lang.Value)
	noun := ""
	if decl := c.innermost(); decl != nil {
		noun = decl.Noun.Text
	}
	switch {
	case inAttributes:
		c.addKeywords(attributeWords...)
	case c.isUnitNoun(noun):
		c.addDeclarations(c.all.ofNoun("trait"))
		c.addMembers(c.all.ofNoun("unit").named(noun))
	case c.inEntry():
		c.addOptions(c.around[len(c.around)-1])
		c.addKeywords(entryWords...)
	case noun == "trait" || c.isTraitNoun(noun):
		c.addKeywords(traitWords...)
		c.addMembers(c.around[len(c.around)-1])
	case noun == "unit":
		c.addKeywords(unitNounWords...)
	case noun == "scene":
		c.addKeywords("side", "on", "require", "about")
	default:
		c.addValues()
		c.addKeywords(statementWords...)
	}
}

func (c *completer) addOptions(traits declarations) {
	for _, trait := range traits {
		for _, line := range trait.Items {
			option, isValue := parseItem(line).(*lang.Value)
			if isValue && option.Keyword == "option" {
				c.add(Candidate{Text: option.Name.Text, Kind: Field, Detail: line})
			}
		}
	}
}

// addValues adds what may stand in an expression.
func (c *completer) addValues() {
	c.addMembers(c.all.named(c.callee))
	c.addMembers(c.enclosing())
	if len(c.headers) > 0 {
		c.addKeywords("self", "this", "game")
	}
	for _, name := range slices.Sorted(maps.Keys(c.Variables)) {
		c.add(Candidate{Text: name, Kind: Variable})
	}
	c.addDeclarations(c.all)
}

func (c *completer) addMembers(owners declarations) {
	stats := c.stats()
	for _, owner := range owners {
		for _, member := range owner.Members {
			stat := slices.IndexFunc(stats, func(d runtime.Declaration) bool { return d.Name == member })
			if stat >= 0 && owner.Noun != "action" {
				c.addDeclaration(member, stats[stat])
			} else {
				c.add(Candidate{Text: member, Kind: Field, Detail: "of " + owner.Noun + " " + owner.Name})
			}
		}
	}
}

func (c *completer) addDeclarations(found declarations) {
	for _, d := range found {
		c.addDeclaration(d.Word, d)
	}
}

func (c *completer) addDeclaration(text string, d runtime.Declaration) {
	kind := Value
	if d.Signature != "" {
		kind = Function
	}
	c.add(Candidate{Text: text, Kind: kind, Detail: strings.TrimSpace(d.Noun + " " + d.Signature), About: d.About})
}

func (c *completer) addFields(names []string) {
	for _, name := range names {
		c.add(Candidate{Text: name, Kind: Field})
	}
}

func (c *completer) addKeywords(words ...string) {
	for _, word := range words {
		c.add(Candidate{Text: word, Kind: Keyword})
	}
}

// add adds a candidate, unless an earlier one has the same text.
func (c *completer) add(candidate Candidate) {
	if !c.seen[candidate.Text] {
		c.seen[candidate.Text] = true
		c.candidates = append(c.candidates, candidate)
	}
}
