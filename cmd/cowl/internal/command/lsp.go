package command

import (
	"context"
	"os"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/lsp"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/rulesets"
)

var languageServer = Command{
	Name: "lsp", In: CLI,
	Short: "Serve an editor: mistakes as you type, completion, prices",
	Long: `Serve an editor, over the Language Server Protocol on standard input and output.
The editor runs this command; docs/editors.md says how to set one up.`,
	Setup: func(flags *pflag.FlagSet) Run {
		flags.Bool("stdio", true, "accepted because some editors pass it; there is no other way to connect")
		return serveEditor
	},
}

func serveEditor(ctx context.Context, _ *Session, _ []string) error {
	err := lsp.Serve(ctx, os.Stdin, os.Stdout, rulesets.Library())
	if err == nil || ctx.Err() != nil {
		return err
	}
	return diag.New(diag.Pos{}, diag.Misplaced, "%v", err)
}
