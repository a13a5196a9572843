package lang

import (
	"strings"
	"unicode/utf8"

	"github.com/cowl-lang/cowl/lang/value"
)

// A keyword is a word with a place in the grammar. The words that are operators, such as "and", are in operator.go.
type keyword uint8

const (
	noKeyword keyword = iota

	ifKeyword
	thenKeyword
	elseKeyword
	forKeyword
	whenKeyword
	trueKeyword
	falseKeyword
	noneKeyword

	useKeyword
	patchKeyword
	dropKeyword
	grantKeyword
	requireKeyword
	expectKeyword
	modifyKeyword
	beforeKeyword
	afterKeyword
	onKeyword

	settingKeyword
	statKeyword
	trackKeyword
	stateKeyword
	optionKeyword
	sideKeyword

	rulesetKeyword
	defineKeyword
	unitKeyword
	traitKeyword
	facetKeyword
	actionKeyword
	tableKeyword
	deckKeyword
	sceneKeyword
	testKeyword

	extendsKeyword
	fromKeyword
	atKeyword
	leastKeyword
	mostKeyword
	incomingKeyword
	anyKeyword
	luaKeyword

	keywordCount
)

// An itemKind says which production of the grammar reads an item.
type itemKind uint8

const (
	declItem itemKind = iota // the default, since any word may be a ruleset's own noun
	bindingItem
	statementItem
	ifItem
	forItem
	checkItem
	useItem
	patchItem
	dropItem
	grantItem
	modifyItem
	hookItem
	valueItem
)

// A lineJoin says on which sides of a token a line break does not end the item.
type lineJoin uint8

const (
	joinsNextLine lineJoin = 1 << iota
	joinsPreviousLine
	joinsBothLines = joinsNextLine | joinsPreviousLine
)

// A keywordInfo is all that the lexer, the parsers and the formatter know of a keyword.
type keywordInfo struct {
	text     string
	reserved bool // in lower case it can never be a name
	joins    lineJoin

	starts  itemKind // what an item is when this is its first word
	example string   // shown when such an item cannot be read

	isNoun     bool // it declares one of the language's own kinds of thing
	listsNames bool // its commas separate names, not items
	takesReach bool // a reach may follow it
	isReach    bool // it says whose actions a rule applies to

	isLiteral bool
	literal   value.Value
}

const withOneWord = ", with a name of one word"

var keywords = [keywordCount]keywordInfo{
	ifKeyword:    {text: "if", reserved: true, joins: joinsNextLine, starts: ifItem, example: "if hit { … } else { … }"},
	thenKeyword:  {text: "then", reserved: true, joins: joinsBothLines},
	elseKeyword:  {text: "else", reserved: true, joins: joinsBothLines},
	forKeyword:   {text: "for", reserved: true, starts: forItem, example: "for foe in foes(actor) { … }"},
	whenKeyword:  {text: "when", reserved: true, joins: joinsBothLines},
	trueKeyword:  {text: "true", reserved: true, isLiteral: true, literal: value.Bool(true)},
	falseKeyword: {text: "false", reserved: true, isLiteral: true, literal: value.Bool(false)},
	noneKeyword:  {text: "none", reserved: true, isLiteral: true},

	useKeyword:     {text: "use", starts: useItem, example: `use "./house"`},
	patchKeyword:   {text: "patch", starts: patchItem, example: "patch noun Name { cost = 6 }"},
	dropKeyword:    {text: "drop", starts: dropItem},
	grantKeyword:   {text: "grant", starts: grantItem},
	requireKeyword: {text: "require", starts: checkItem, example: `require a == b else "message"`},
	expectKeyword:  {text: "expect", starts: checkItem, example: `expect a == b else "message"`},
	modifyKeyword: {
		text: "modify", starts: modifyItem, takesReach: true,
		example: "modify attack.damage += 1 when hit, with =, +=, -=, *=, at least or at most, and perhaps { type = \"status\" }",
	},
	beforeKeyword: {text: "before", starts: hookItem, takesReach: true, example: "before attack when … { … }"},
	afterKeyword:  {text: "after", starts: hookItem, takesReach: true, example: "after attack when … { … }"},
	onKeyword:     {text: "on", starts: hookItem, example: "on round_start { … }"},

	settingKeyword: {text: "setting", starts: valueItem, example: "setting name = 1" + withOneWord},
	statKeyword:    {text: "stat", starts: valueItem, listsNames: true, example: "stat name = 1" + withOneWord},
	trackKeyword:   {text: "track", starts: valueItem, listsNames: true, example: "track name = 1" + withOneWord},
	stateKeyword:   {text: "state", starts: valueItem, listsNames: true, example: "state name = 1" + withOneWord},
	optionKeyword:  {text: "option", starts: valueItem, example: "option name = 1" + withOneWord},
	sideKeyword:    {text: "side", starts: valueItem, example: "side left = [A, B]" + withOneWord},

	rulesetKeyword: {text: "ruleset", isNoun: true},
	defineKeyword:  {text: "define", isNoun: true, example: "define half(n) = floor(n / 2)"},
	unitKeyword:    {text: "unit", isNoun: true},
	traitKeyword:   {text: "trait", isNoun: true},
	facetKeyword:   {text: "facet", isNoun: true},
	actionKeyword:  {text: "action", isNoun: true, example: "action attack(actor, target, bonus = 0, effort in 1..3) { … }"},
	tableKeyword:   {text: "table", isNoun: true, example: `table loot { … } or table loot from "loot.csv"`},
	deckKeyword:    {text: "deck", isNoun: true},
	sceneKeyword:   {text: "scene", isNoun: true},
	testKeyword:    {text: "test", isNoun: true, example: `test "what it shows" { … }`},

	extendsKeyword:  {text: "extends"},
	fromKeyword:     {text: "from"},
	atKeyword:       {text: "at"},
	leastKeyword:    {text: "least"},
	mostKeyword:     {text: "most"},
	incomingKeyword: {text: "incoming", isReach: true},
	anyKeyword:      {text: "any", isReach: true},
	luaKeyword:      {text: "lua"},
}

func (k keyword) info() *keywordInfo { return &keywords[k] }

func (k keyword) String() string { return keywords[k].text }

// keywordsByInitial spares the lexer a map lookup for every word.
var keywordsByInitial = func() (index [utf8.RuneSelf][]keyword) {
	for k := noKeyword + 1; k < keywordCount; k++ {
		initial := k.String()[0]
		index[initial] = append(index[initial], k)
	}
	return index
}()

// findKeyword returns the keyword that an ASCII word spells, in any letter case, or noKeyword.
func findKeyword(word string) keyword {
	initial := word[0] | lowerCaseBit
	if initial >= utf8.RuneSelf {
		return noKeyword
	}
	for _, k := range keywordsByInitial[initial] {
		if text := k.String(); len(text) == len(word) && strings.EqualFold(text, word) {
			return k
		}
	}
	return noKeyword
}
