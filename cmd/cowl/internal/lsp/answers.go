package lsp

import (
	"context"
	"fmt"
	"time"

	"go.lsp.dev/protocol"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
)

// pricingTimeout is how long an answer waits for sheets to be priced, since no other message is read meanwhile.
const pricingTimeout = 2 * time.Second

var completionKinds = map[assist.Kind]protocol.CompletionItemKind{
	assist.Keyword:  protocol.CompletionItemKindKeyword,
	assist.Field:    protocol.CompletionItemKindField,
	assist.Function: protocol.CompletionItemKindFunction,
	assist.Value:    protocol.CompletionItemKindValue,
	assist.Variable: protocol.CompletionItemKindVariable,
}

func (s *server) Completion(_ context.Context, params *protocol.CompletionParams) (protocol.CompletionResult, error) {
	d := s.documents[params.TextDocument.URI]
	if d == nil || !d.isRules() {
		return nil, nil
	}
	v := s.recent(d)
	v.Rulesets = s.library.rulesets()
	offset := d.offset(params.Position)
	completion := v.Complete(d.plain, offset)

	replaced := d.span(completion.Start, offset)
	list := new(protocol.CompletionList)
	for i, candidate := range completion.Candidates {
		item := protocol.CompletionItem{
			Label:    candidate.Text,
			Kind:     completionKinds[candidate.Kind],
			TextEdit: &protocol.TextEdit{Range: replaced, NewText: candidate.Text},
			SortText: protocol.NewOptional(fmt.Sprintf("%05d", i)),
		}
		if candidate.Detail != "" {
			item.Detail = protocol.NewOptional(candidate.Detail)
		}
		if candidate.About != "" {
			item.Documentation = protocol.String(candidate.About)
		}
		list.Items = append(list.Items, item)
	}
	return list, nil
}

func (s *server) Hover(ctx context.Context, params *protocol.HoverParams) (*protocol.Hover, error) {
	d, v, ok := s.settled(params.TextDocument.URI)
	if !ok {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, pricingTimeout)
	defer cancel()
	hover, ok := v.Hover(ctx, d.plain, d.offset(params.Position))
	if !ok {
		return nil, nil
	}
	return &protocol.Hover{
		Contents: &protocol.MarkupContent{Kind: protocol.MarkupKindMarkdown, Value: hover.Markdown()},
		Range:    new(d.span(hover.Start, hover.End)),
	}, nil
}

func (s *server) Definition(_ context.Context, params *protocol.DefinitionParams) (protocol.DefinitionResult, error) {
	d, v, ok := s.settled(params.TextDocument.URI)
	if !ok {
		return nil, nil
	}
	definitions := v.Definitions(d.plain, d.offset(params.Position))
	if len(definitions) == 0 {
		return nil, nil
	}
	l := s.locator(d, s.check.documents)
	var places protocol.LocationSlice
	for _, pos := range definitions {
		place, ok := l.locate(pos)
		if ok {
			places = append(places, place)
		}
	}
	return places, nil
}

// CodeLens puts each sheet's running total above it.
func (s *server) CodeLens(ctx context.Context, params *protocol.CodeLensParams) (lenses []protocol.CodeLens, _ error) {
	d, v, ok := s.settled(params.TextDocument.URI)
	if !ok {
		return nil, nil
	}
	ctx, cancel := context.WithTimeout(ctx, pricingTimeout)
	defer cancel()
	for _, total := range v.Totals(ctx, d.plain) {
		lenses = append(lenses, protocol.CodeLens{Range: d.wordSpan(total.Offset), Command: protocol.Command{Title: total.Text}})
	}
	return lenses, nil
}
