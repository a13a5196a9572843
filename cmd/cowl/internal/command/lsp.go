package command

import (
	"context"
	"os"
	"slices"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/lsp"
	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/rulesets"
)

var languageServer = prompt.Command{
	Name: "lsp", In: prompt.CLI,
	Short: "Serve an editor: mistakes as you type, completion, prices",
	Long: `Serve an editor, over the Language Server Protocol on standard input and output.
The editor runs this command; docs/editors.md says how to set one up.`,
	Setup: func(flags *pflag.FlagSet) prompt.Run {
		flags.Bool("stdio", true, "accepted because some editors pass it; there is no other way to connect")
		flags.Int("clientProcessId", 0, "accepted because some editors pass their `PID`; the server ends when its input does")
		// The protocol names these flags too. An editor that passes one should be told what to change.
		for _, name := range otherTransports {
			flags.String(name, "", "")
			flags.Lookup(name).Hidden = true
		}
		flags.Lookup("node-ipc").NoOptDefVal = "true" // it alone has no value
		return func(ctx context.Context, _ *prompt.Session, _ []string) error {
			if i := slices.IndexFunc(otherTransports, flags.Changed); i >= 0 {
				return prompt.Usagef("cowl lsp cannot connect by --%s; set the editor to use standard input and output (stdio)", otherTransports[i])
			}
			return serveEditor(ctx)
		}
	},
}

var otherTransports = []string{"pipe", "socket", "port", "node-ipc"}

func serveEditor(ctx context.Context) error {
	err := lsp.Serve(ctx, os.Stdin, os.Stdout, rulesets.Library())
	if err == nil || ctx.Err() != nil {
		return err
	}
	return diag.New(diag.Pos{}, diag.Misplaced, "%v", err)
}
