package lsp

import (
	"context"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
)

// CodeAction offers to mend the errors and warnings on some lines.
func (s *server) CodeAction(_ context.Context, params *protocol.CodeActionParams) (actions []protocol.CommandOrCodeAction, _ error) {
	d, v, _ := s.settled(params.TextDocument.URI)
	if d == nil || d.builtIn {
		return nil, nil
	}
	faults := v.errors
	if len(faults) == 0 && v.Rules != nil {
		faults = v.Rules.Warnings()
	}
	for _, fault := range faults {
		if !fault.Pos.Known() || fault.Pos.Source.Name != d.name || fault.Pos.Source.Text != d.plain {
			continue
		}
		if line := d.position(fault.Pos.Offset).Line; line < params.Range.Start.Line || line > params.Range.End.Line {
			continue
		}
		for _, fix := range assist.Fixes(fault) {
			edit := protocol.TextEdit{Range: d.span(fix.Start, fix.End), NewText: fix.Text}
			actions = append(actions, &protocol.CodeAction{
				Title: fix.Title(d.plain),
				Kind:  new(protocol.CodeActionKindQuickFix),
				Edit:  &protocol.WorkspaceEdit{Changes: map[uri.URI][]protocol.TextEdit{d.uri: {edit}}},
			})
		}
	}
	return actions, nil
}
