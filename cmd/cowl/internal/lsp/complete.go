package lsp

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/cowl-lang/cowl/internal/lazy"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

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

func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	d := s.documents[params.TextDocument.URI]
	if d == nil || !d.isRules() {
		return nil, nil
	}
	offset := d.offset(params.Position)
	m := menu{scope: newScope(cursorAt(d.plain, offset), s.recent(d)), rulesets: s.library.rulesets(), seen: map[string]bool{}}
	m.fill()
	replaced := d.span(offset-len(m.typed), offset)
	for i := range m.items {
		item := &m.items[i]
		item.TextEdit = &protocol.TextEdit{Range: replaced, NewText: item.Label}
		item.SortText = protocol.NewOptional(fmt.Sprintf("%05d", i))
	}
	return &protocol.CompletionList{Items: m.items}, nil
}

// A menu gathers what may be typed at a cursor, the likeliest first. The editor narrows it to what has been typed.
type menu struct {
	*scope
	rulesets []string
	typed    string // what a choice replaces
	items    []protocol.CompletionItem
	seen     map[string]bool
}

var (
	// nameBegun matches a noun and the start of a name as a book prints it.
	nameBegun = lazy.Regexp(`^(?:(patch|drop|grant)\s+)?(` + wordLetter + `+)[ \t]+(?:[^=\n]*\s(extends)\s+)?([^=(){}\n]*)$`)
	// ruleBegun matches a modifier or a hook, up to where its action goes.
	ruleBegun   = lazy.Regexp(`^(?:drop\s+)?(modify|before|after)\s+((?:incoming|any)\s+)?$`)
	changeBegun = lazy.Regexp(`^(?:patch|drop|grant)\s+$`)
)

func (m *menu) fill() {
	if m.inProse {
		return
	}
	m.typed = wordBefore(m.item)
	head := strings.TrimSuffix(m.item, m.typed)
	owner, isMember := ownerBefore(head)
	switch rule := ruleBegun().FindStringSubmatch(head); {
	case !m.nested && m.addNames():
	case isMember:
		m.addAfterDot(owner)
	case rule != nil:
		m.addDeclarations(m.all.ofNoun("action"))
		if rule[2] == "" {
			m.addWords("incoming", "any")
		}
		if rule[2] == "" && rule[1] == "modify" {
			m.addWords("self", "this", "parent")
		}
	case changeBegun().MatchString(head):
		m.addDeclarations(m.all.ofNoun("trait", "unit"))
		m.addWords(topWords...)
	case head == "":
		m.addItemStarts()
	default:
		m.addValues()
	}
}

// addNames adds what may follow a noun, and reports whether the cursor does follow one.
func (m *menu) addNames() bool {
	match := nameBegun().FindStringSubmatch(m.item)
	if match == nil {
		return false
	}
	change, noun, extends := match[1], strings.ToLower(match[2]), match[3]
	switch found := m.fitting(noun); {
	case noun == "use":
		m.addWords(m.rulesets...)
	case noun == "on" && !strings.Contains(match[4], " "):
		m.addDeclarations(m.all.ofNoun("event"))
	case len(found) == 0 && !m.isTraitNoun(noun):
		return false
	case change != "" || extends != "" || m.isTraitNoun(noun) && m.listsEntries():
		for _, d := range found {
			m.addDeclaration(printed(d.Name), d)
		}
	}
	m.typed = match[4]
	return true
}

func (m *menu) listsEntries() bool {
	return m.inEntry() || m.innermost() != nil && m.isUnitNoun(m.innermost().Noun.Text)
}

// printed returns a name as it is written after its noun: bare if it reads back as itself, and otherwise quoted.
func printed(name string) string {
	if decl := declIn(parseItem("noun " + name)); decl != nil && decl.Name.Text == name {
		return name
	}
	return value.Text(name).Quoted()
}

func (m *menu) addAfterDot(owner string) {
	owners := m.owners(owner)
	m.addMembers(owners)
	switch {
	case len(owners) == 0 && len(m.all.ofNoun(owner)) > 0:
		m.addDeclarations(m.all.ofNoun(owner))
	case len(owners) == 0 && m.rules != nil:
		m.addDeclarations(m.stats())
		m.addFields(m.rules.Members())
	case len(owners) == 0 || owner == "base" || owner == "full":
	case owners[0].Noun == "unit" || m.isUnitNoun(owners[0].Noun):
		m.addFields(unitFields)
	case m.isTraitNoun(owners[0].Noun):
		m.addFields(copyFields)
	}
}

func (m *menu) addItemStarts() {
	if len(m.headers) == 0 {
		m.addDeclarations(m.all.ofNoun("unit", "trait"))
		m.addWords(topWords...)
		return
	}
	_, inAttributes := m.headers[len(m.headers)-1].(*lang.Value)
	noun := ""
	if decl := m.innermost(); decl != nil {
		noun = decl.Noun.Text
	}
	switch {
	case inAttributes:
		m.addWords(attributeWords...)
	case m.isUnitNoun(noun):
		m.addDeclarations(m.all.ofNoun("trait"))
		m.addMembers(m.all.ofNoun("unit").named(noun))
	case m.inEntry():
		m.addOptions(m.around[len(m.around)-1])
		m.addWords(entryWords...)
	case noun == "trait" || m.isTraitNoun(noun):
		m.addWords(traitWords...)
		m.addMembers(m.around[len(m.around)-1])
	case noun == "unit":
		m.addWords(unitNounWords...)
	case noun == "scene":
		m.addWords("side", "on", "require", "about")
	default:
		m.addValues()
		m.addWords(statementWords...)
	}
}

func (m *menu) addOptions(traits declarations) {
	for _, trait := range traits {
		for _, line := range trait.Items {
			if option, ok := parseItem(line).(*lang.Value); ok && option.Keyword == "option" {
				m.add(option.Name.Text, protocol.CompletionItemKindField, line, "")
			}
		}
	}
}

func (m *menu) addValues() {
	m.addMembers(m.all.named(m.callee))
	m.addMembers(m.near())
	if len(m.headers) > 0 {
		m.addWords("self", "this", "game")
	}
	m.addDeclarations(m.all)
}

func (m *menu) addMembers(owners declarations) {
	stats := m.stats()
	for _, owner := range owners {
		for _, member := range owner.Members {
			if stat := slices.IndexFunc(stats, func(d runtime.Declaration) bool { return d.Name == member }); stat >= 0 && owner.Noun != "action" {
				m.addDeclaration(member, stats[stat])
			}
			m.add(member, protocol.CompletionItemKindField, "of "+owner.Noun+" "+owner.Name, "")
		}
	}
}

func (m *menu) addDeclarations(found declarations) {
	for _, d := range found {
		m.addDeclaration(d.Word, d)
	}
}

func (m *menu) addDeclaration(label string, d runtime.Declaration) {
	kind := protocol.CompletionItemKindValue
	if d.Signature != "" {
		kind = protocol.CompletionItemKindFunction
	}
	m.add(label, kind, strings.TrimSpace(d.Noun+" "+d.Signature), d.About)
}

func (m *menu) addFields(names []string) {
	for _, name := range names {
		m.add(name, protocol.CompletionItemKindField, "", "")
	}
}

func (m *menu) addWords(words ...string) {
	for _, word := range words {
		m.add(word, protocol.CompletionItemKindKeyword, "", "")
	}
}

func (m *menu) add(label string, kind protocol.CompletionItemKind, detail, about string) {
	if m.seen[label] {
		return
	}
	item := protocol.CompletionItem{Label: label, Kind: kind}
	if detail != "" {
		item.Detail = protocol.NewOptional(detail)
	}
	if about != "" {
		item.Documentation = protocol.String(about)
	}
	m.items, m.seen[label] = append(m.items, item), true
}
