package cli

import (
	"context"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
)

// completeNames has the shell offer the names that a command takes, from the rules that its -r flags load.
func (a *app) completeNames(sub *cobra.Command, c prompt.Command) {
	if c.Shared&prompt.RuleFlags == 0 {
		return
	}
	completeRules(sub)
	_ = sub.RegisterFlagCompletionFunc("set", a.completer(func(ctx context.Context, typed string) []string {
		return a.session.Settings(ctx, typed)
	}, cobra.ShellCompDirectiveNoSpace))
	if strings.Contains(c.Args, "PATH") || strings.Contains(c.Args, "OLD") || strings.Contains(c.Args, "KIND") {
		return
	}
	sub.ValidArgsFunction = a.completer(func(ctx context.Context, typed string) []string {
		names := a.session.Names(ctx, c, typed)
		if c.Name != "help" {
			return names
		}
		for _, other := range sub.Root().Commands() {
			if !other.Hidden && strings.HasPrefix(other.Name(), typed) {
				names = append(names, other.Name())
			}
		}
		return names
	}, 0)
}

func (a *app) completer(find func(ctx context.Context, typed string) []string, directive cobra.ShellCompDirective) cobra.CompletionFunc {
	return func(cmd *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		a.session.Err = report.NewPrinter(io.Discard, false) // a warning would land in the middle of the user's line
		_ = a.shared.apply(a.session)                        // a flag that is half typed is no reason to offer nothing
		return find(cmd.Context(), typed), directive | cobra.ShellCompDirectiveNoFileComp
	}
}

// completeRules offers the built-in rulesets after -r. If none fits, the shell offers files.
func completeRules(cmd *cobra.Command) {
	_ = cmd.RegisterFlagCompletionFunc("rules", func(_ *cobra.Command, _ []string, typed string) ([]string, cobra.ShellCompDirective) {
		var names []string
		for _, name := range prompt.BuiltIn() {
			if typed != "" && strings.HasPrefix(name, typed) {
				names = append(names, name)
			}
		}
		return names, cobra.ShellCompDirectiveDefault
	})
}
