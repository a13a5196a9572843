package lsp

import (
	"context"
	"maps"
	"path/filepath"
	"slices"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
)

// symbolKinds has an icon for the language's own nouns. A game's nouns are objects.
var symbolKinds = map[string]protocol.SymbolKind{
	"action":  protocol.SymbolKindFunction,
	"define":  protocol.SymbolKindFunction,
	"test":    protocol.SymbolKindMethod,
	"unit":    protocol.SymbolKindClass,
	"trait":   protocol.SymbolKindClass,
	"table":   protocol.SymbolKindArray,
	"setting": protocol.SymbolKindConstant,
	"stat":    protocol.SymbolKindField,
	"track":   protocol.SymbolKindField,
	"state":   protocol.SymbolKindField,
	"option":  protocol.SymbolKindField,
}

func (s *server) DocumentSymbol(_ context.Context, params *protocol.DocumentSymbolParams) (protocol.DocumentSymbolResult, error) {
	d := s.documents[params.TextDocument.URI]
	if d == nil || !d.isRules() {
		return nil, nil
	}
	return d.outline(assist.Symbols(d.plain)), nil
}

func (d *document) outline(symbols []assist.Symbol) (lines protocol.DocumentSymbolSlice) {
	for _, symbol := range symbols {
		kind, known := symbolKinds[symbol.Noun]
		if !known {
			kind = protocol.SymbolKindObject
		}
		lines = append(lines, protocol.DocumentSymbol{
			Name: symbol.Name, Detail: new(symbol.Noun), Kind: kind,
			Range:          d.span(symbol.Whole.Start, symbol.Whole.End),
			SelectionRange: d.span(symbol.AtName.Start, symbol.AtName.End),
			Children:       d.outline(symbol.Inside),
		})
	}
	return lines
}

// References looks in the files that are loaded together with this one.
func (s *server) References(ctx context.Context, params *protocol.ReferenceParams) (places []protocol.Location, _ error) {
	d, v, ok := s.settled(params.TextDocument.URI)
	if !ok {
		return nil, nil
	}
	offset := d.offset(params.Position)
	var declarations []protocol.Location
	if !params.Context.IncludeDeclaration {
		l := s.locator(d, s.check.documents)
		for _, pos := range v.Definitions(d.plain, offset) {
			place, _ := l.locate(pos)
			declarations = append(declarations, place)
		}
	}
	texts := s.textsLoadedWith(d, v)
	for _, id := range slices.Sorted(maps.Keys(texts)) {
		other := texts[id]
		for _, name := range v.References(ctx, d.plain, offset, other.plain) {
			place := protocol.Location{URI: id, Range: other.span(name.Start, name.End)}
			isHere := func(declared protocol.Location) bool {
				return declared.URI == place.URI && declared.Range.Start == place.Range.Start
			}
			if !slices.ContainsFunc(declarations, isHere) {
				places = append(places, place)
			}
		}
	}
	return places, nil
}

// textsLoadedWith returns a document and the other files of its rules, as the editor has them or else as they are on disk.
func (s *server) textsLoadedWith(d *document, v view) map[uri.URI]*text {
	texts := map[uri.URI]*text{}
	isOpen := map[string]bool{}
	for _, other := range s.check.documents {
		isRead := other.volume == d.volume && !other.builtIn && slices.Contains(v.read, other.name)
		if other.isRules() && (isRead || s.viewOf(other).Rules == v.Rules) {
			texts[other.uri] = other.text
			isOpen[other.name] = true
		}
	}
	onDisk := newOverlay(d.volume, nil)
	for _, name := range v.read {
		if !isOpen[name] {
			texts[uri.File(filepath.Join(d.volume, filepath.FromSlash(name)))] = newText(onDisk.rulesIn(name))
		}
	}
	return texts
}
