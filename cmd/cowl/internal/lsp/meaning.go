package lsp

import (
	"context"
	"strings"

	"go.lsp.dev/protocol"

	"github.com/cowl-lang/cowl/internal/lazy"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
)

// A meaning is what a name in a document stands for.
type meaning struct {
	*scope
	start, end int
	found      declarations
	member     string     // if it is a step, a value or a column of those
	header     *lang.Decl // if it is the name in one
}

func (s *server) meaningAt(params protocol.TextDocumentPositionParams) (*document, meaning) {
	d, v, ok := s.settled(params.TextDocument.URI)
	if !ok {
		return nil, meaning{}
	}
	offset := d.offset(params.Position)
	m := meaning{start: offset - len(wordBefore(d.plain[:offset])), end: offset + len(firstWord().FindString(d.plain[offset:]))}
	m.scope = newScope(cursorAt(d.plain, m.start), v)
	switch after := d.plain[m.start:]; {
	case m.inProse && m.quoted == 0, m.readHeader(after):
	case m.inProse:
		quote := firstToken().FindString(d.plain[m.quoted:])
		m.start, m.end, m.found = m.quoted, m.quoted+len(quote), m.all.named(strings.Trim(quote, `"`))
	default:
		m.readWord(d.plain[m.start:m.end], d.plain[m.end:])
	}
	return d, m
}

var (
	restOfHeader = lazy.Regexp(`^[^{}(),;=#\n]*`)
	dropWord     = lazy.Regexp(`^drop\s+`)
)

// readHeader reports whether the place is in a name as a book prints it, which may be several words, and looks that up.
func (m *meaning) readHeader(after string) bool {
	item := dropWord().ReplaceAllString(m.item, "")
	decl := declIn(parseItem(item + restOfHeader().FindString(after)))
	if decl == nil {
		return false
	}
	for _, name := range []*lang.Name{decl.Name, decl.Extends} {
		if name == nil {
			continue
		}
		if from := name.Pos().Offset - len(item); from <= 0 && 0 < from+len(name.Source()) {
			m.start += from
			m.end, m.found = m.start+len(name.Source()), m.fitting(decl.Noun.Text).named(name.Text)
			if name == decl.Name {
				m.header = decl
			}
			return true
		}
	}
	return false
}

func (m *meaning) readWord(word, after string) {
	owners, others := m.near(), m.all
	if owner, isMember := ownerBefore(m.item); isMember {
		if owners, others = m.owners(owner), m.all.ofNoun(owner); len(owners) > 0 || len(others) == 0 {
			others = m.all.ofNoun("stat", "track", "state")
		}
	} else if rest := strings.TrimLeft(after, " "); strings.HasPrefix(rest, "=") && !strings.HasPrefix(rest, "==") {
		owners = append(m.all.named(m.callee), owners...)
		if m.inEntry() && m.item == "" {
			owners = m.around[len(m.around)-1]
		}
	}
	owners = owners.having(word).where(func(d runtime.Declaration) bool { return d.Noun != "unit" && !m.isUnitNoun(d.Noun) })
	isCall := strings.HasPrefix(after, "(")
	if len(owners) > 0 && !isCall {
		m.found, m.member = owners[:1], word
		return
	}
	m.found = others.named(word).preferring(func(d runtime.Declaration) bool { return (d.Signature != "") == isCall })
}

func (s *server) Definition(_ context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	d, m := s.meaningAt(params.TextDocumentPositionParams)
	if len(m.found) == 0 {
		return nil, nil
	}
	l := s.locator(d, s.check.documents)
	var places protocol.LocationSlice
	for _, declared := range m.found {
		if place, ok := l.locate(memberPos(declared.Pos, m.member)); ok {
			places = append(places, place)
		}
	}
	return places, nil
}

// declAt returns the innermost declaration whose text holds pos, or nil.
func declAt(pos diag.Pos) (found *lang.Decl) {
	if !pos.Known() {
		return nil
	}
	items, _ := lang.Parse(pos.Source, limit.Limits{})
	for _, item := range items {
		lang.Inspect(item, func(node lang.Node) bool {
			start := node.Pos().Offset
			if decl, ok := node.(*lang.Decl); ok && start <= pos.Offset && pos.Offset < start+len(decl.Source()) {
				found = decl
			}
			return true
		})
	}
	return found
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
	if set := firstSetting(own.Body, member); set != nil {
		return set.Name.Pos()
	}
	return pos
}

// firstSetting returns the item that first gives name a value, looking inside ifs and fors.
func firstSetting(items []lang.Item, name string) (found *lang.Value) {
	for _, item := range items {
		lang.Inspect(item, func(node lang.Node) bool {
			switch node := node.(type) {
			case *lang.If, *lang.For:
				return true
			case *lang.Value:
				if found == nil && node.Name.Text == name {
					found = node
				}
			}
			return false
		})
	}
	return found
}
