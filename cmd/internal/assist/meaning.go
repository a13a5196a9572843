package assist

import (
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// Definitions returns where the name at an offset is declared. A built-in has no such place.
func (v View) Definitions(text string, offset int) (places []diag.Pos) {
	m := v.meaningAt(text, offset)
	for _, declared := range m.found {
		if declared.Pos.Known() {
			places = append(places, memberPos(declared.Pos, m.member))
		}
	}
	return places
}

// memberPos returns where a declaration's own text first sets a member or, failing that, where the declaration is.
func memberPos(pos diag.Pos, member string) diag.Pos {
	own := declAt(pos)
	if own == nil {
		return pos
	}
	for _, param := range own.Params {
		if param.Name.Text == member {
			return param.Name.Pos()
		}
	}
	if set := assignments(own.Body, member); len(set) > 0 {
		return set[0].Name.Pos()
	}
	return pos
}

// A meaning is what a name in a text stands for.
type meaning struct {
	*scope
	start, end int // of the name
	found      declarations
	member     string     // the name, if it is a step, a value or a column of what was found
	header     *lang.Decl // the header that it is the name in, if any
}

func (v View) meaningAt(text string, offset int) meaning {
	start := offset - len(lastWord(text[:offset]))
	m := meaning{
		scope: newScope(cursorAt(text, start), v),
		start: start,
		end:   offset + len(firstWord(text[offset:])),
	}
	inText := m.quote >= 0
	if m.inProse && !inText {
		return m
	}
	if inHeader, ok := m.asHeaderName(text); ok {
		return inHeader
	}
	if inText {
		return m.asQuotedName(text)
	}
	return m.asWord(text)
}

// asHeaderName looks up a name in a header, which may be several words. ok is false if the place is not in one.
func (m meaning) asHeaderName(text string) (_ meaning, ok bool) {
	_, before := cutKeyword(m.item, "drop")
	after := text[m.start:]
	if end := strings.IndexAny(after, "{}(),;=#\n"); end >= 0 {
		after = after[:end]
	}
	decl := declIn(parseItem(before + after))
	if decl == nil {
		return m, false
	}
	headerStart := m.start - len(before)
	for _, name := range []*lang.Name{decl.Name, decl.Extends} {
		if name == nil {
			continue
		}
		start := headerStart + name.Pos().Offset
		end := start + len(name.Source())
		if m.start < start || m.start >= end {
			continue
		}
		m.start, m.end = start, end
		m.found = m.visible(decl.Noun.Text).named(name.Text)
		if name == decl.Name {
			m.header = decl
		}
		return m, true
	}
	return m, false
}

func (m meaning) asQuotedName(text string) meaning {
	quoted := FirstToken(text[m.quote:])
	m.start, m.end = m.quote, m.quote+len(quoted)
	m.found = m.all.named(strings.Trim(quoted, `"`))
	return m
}

// asWord looks up a word in code: as a member of something nearby if it can be one, and otherwise as a name by itself.
func (m meaning) asWord(text string) meaning {
	word, after := text[m.start:m.end], text[m.end:]
	owners, others := m.candidates(after)
	owners = owners.having(word).where(func(d runtime.Declaration) bool { return !m.isUnit(d) })
	isCall := strings.HasPrefix(after, "(")
	if len(owners) > 0 && !isCall {
		m.found = owners[:1]
		m.member = word
		return m
	}
	m.found = others.named(word).preferring(func(d runtime.Declaration) bool {
		isCallable := d.Signature != ""
		return isCallable == isCall
	})
	return m
}

// candidates returns what the word may be a member of, and what else it may name. after is the text that follows it.
func (m meaning) candidates(after string) (owners, others declarations) {
	if owner, isMember := ownerBefore(m.item); isMember {
		owners = m.owners(owner)
		ofNoun := m.all.ofNoun(owner) // as in power.Armor
		if len(owners) == 0 && len(ofNoun) > 0 {
			return nil, ofNoun
		}
		return owners, m.all.ofNoun(statNouns...)
	}
	next := strings.TrimLeft(after, " ")
	isAssigned := strings.HasPrefix(next, "=") && !strings.HasPrefix(next, "==")
	switch {
	case !isAssigned:
		return m.enclosing(), m.all
	case m.inEntry() && m.item == "": // an option
		return m.around[len(m.around)-1], m.all
	}
	return append(m.all.named(m.callee), m.enclosing()...), m.all
}
