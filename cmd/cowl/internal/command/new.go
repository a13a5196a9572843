package command

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/cmd/internal/starter"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

var newCommand = prompt.Command{
	Name: "new", Args: "[KIND NAME]", In: prompt.CLI | prompt.REPL, Shared: prompt.RuleFlags,
	Short: "Write a starter for a character, a power, house rules or a whole game",
	Long: `Write a commented starter, with a test, to change into your own.
Each ruleset offers its own kinds: give no KIND to see them. No file is ever replaced.`,
	Example: `cowl new character Captain Comet
cowl new -r murpg house-rules Friday Night
cowl new ruleset Sky Pirates`,
	Setup: func(flags *pflag.FlagSet) prompt.Run {
		options := new(newOptions)
		flags.StringVarP(&options.out, "out", "o", "", "write to `PATH`, in place of one made from NAME")
		prompt.JSONFlag(flags, &options.json)
		return options.run
	},
}

type newOptions struct {
	out  string
	json bool
}

type newJSON struct {
	Kind string `json:"kind"`
	Name string `json:"name"`
	Path string `json:"path"`
}

func (o *newOptions) run(ctx context.Context, s *prompt.Session, args []string) error {
	if len(s.Rules.Settings) > 0 && !s.InREPL {
		return prompt.Usagef("a starter does not keep --set; write patch setting name = value in it")
	}
	rules, err := loadRules(ctx, s.Rules)
	if err != nil {
		return err
	}
	offered, err := starter.Offered(starterHomes(s.Rules, rules)...)
	if err != nil {
		return fileError("a starter", "read", err)
	}
	kinds := slices.Sorted(maps.Keys(offered))
	offer := fmt.Sprintf("%s has starters for: %s", cmp.Or(rules.Title(), strings.Join(s.Rules.Names(), ", ")), strings.Join(kinds, ", "))
	kind, name, _ := strings.Cut(strings.Join(strings.Fields(report.Printable(args[0])), " "), " ")
	chosen := slices.IndexFunc(kinds, func(known string) bool { return value.Fold(known) == value.Fold(kind) })
	switch {
	case kind == "" && o.json:
		return s.Out.JSON(map[string][]string{"kinds": kinds})
	case kind == "":
		s.Out.Line(offer)
		return nil
	case chosen < 0:
		return prompt.Usagef("there is no %q starter. %s", kind, offer)
	case starter.Slug(name) == "":
		return prompt.Usagef("new %s needs a NAME with a letter or a digit in it", kinds[chosen])
	}
	return o.create(ctx, s, starterJob{kind: kinds[chosen], template: offered[kinds[chosen]], name: session.Unquoted(name), over: rules})
}

// starterHomes returns the folders that may have starters, lowest first: the rulesets that were reached, then those that were asked for.
func starterHomes(asked prompt.Rules, rules *runtime.Ruleset) (homes []fs.FS) {
	add := func(folder string, builtIn bool) {
		if home, err := fs.Sub(rulesets.Library(), folder); builtIn && err == nil {
			homes = append(homes, home)
		} else {
			homes = append(homes, os.DirFS(folder))
		}
	}
	titles, _ := rules.List("ruleset") // all rules have this noun
	for _, title := range titles {
		add(path.Dir(title.Pos.Source.Name), !exists(title.Pos.Source.Name))
	}
	for _, layer := range asked.Names() {
		add(layer, isBuiltIn(layer))
	}
	return homes
}

func (o *newOptions) create(ctx context.Context, s *prompt.Session, job starterJob) error {
	if err := job.place(o.out, s.Rules); err != nil {
		return err
	}
	name, faults, err := job.write(ctx)
	if err != nil {
		return err
	}
	if name != job.name {
		s.Err.Linef("These rules already have a use for the name %s, so this one is %s.", job.name, name)
	}
	if len(faults) > 0 {
		s.Err.Line("The starter needs some changes to fit these rules:")
		s.Err.Faults(faults)
	}
	if o.json {
		return s.Out.JSON(newJSON{job.kind, name, job.path})
	}
	s.Out.Linef("Wrote %s.", job.path)
	if s.InREPL {
		s.Err.Linef("Edit it, and start a game with it by :rules %s", pathWord(job.path))
	} else {
		s.Err.Linef("Edit it, and try it with cowl test %s", pathWord(job.path))
	}
	return nil
}

// A starterJob is one starter that is to be written.
type starterJob struct {
	kind, name  string
	template    starter.Template
	over        *runtime.Ruleset
	path, inner string // inner is its file, if path is a folder
	uses        []string
}

// place settles where the starter goes, and the use lines that it needs there.
func (j *starterJob) place(out string, below prompt.Rules) (err error) {
	out = cmp.Or(out, starter.Slug(j.name))
	isFolder := j.kind == starter.WholeGame
	if isFolder {
		j.path = typedPath(out)
		j.inner = "rules.cowl"
	} else {
		j.path, err = rulesFile(out)
	}
	switch {
	case err != nil:
		return err
	case exists(j.path):
		return alreadyThere(j.path).WithFix("choose another name, or another place with --out")
	case !isFolder:
		j.uses, err = usesFor(below, j.path)
	}
	return err
}

// write publishes the starter under the first name with which it has no faults. If it has faults under every name,
// it is published under the first, and they are returned.
func (j *starterJob) write(ctx context.Context) (name string, faults diag.List, err error) {
	d, err := newDraft(j.path)
	if err != nil {
		return "", nil, err
	}
	defer d.discard()
	free := j.freeNames(2)
	for _, name = range append(free, free[0]) {
		if err := d.write(j.inner, j.template.Fill(name, pathWord(j.path), j.uses)); err != nil {
			return "", nil, err
		}
		faults = checkDraft(ctx, d)
		if len(faults) == 0 {
			break
		}
	}
	if ctx.Err() != nil {
		return "", nil, ctx.Err()
	}
	return name, faults, d.publish()
}

// freeNames returns the name, and the name with a number, leaving out those that would be mistaken for something in the rules.
func (j *starterJob) freeNames(wanted int) (names []string) {
	for n := 1; len(names) < wanted; n++ {
		name := j.name
		if n > 1 {
			name = fmt.Sprintf("%s %d", j.name, n)
		}
		rivals, _ := j.over.Lookup(name)
		if !j.template.Declares() || !slices.ContainsFunc(rivals, sharesNames) {
			names = append(names, name)
		}
	}
	return names
}

// sharesNames reports whether a new declaration could clash with this one. What is only ever called cannot.
func sharesNames(d runtime.Declaration) bool {
	return !slices.Contains([]string{"built-in", "function", "action"}, d.Noun)
}

// checkDraft returns what check --strict and test would say of a draft.
func checkDraft(ctx context.Context, d draft) diag.List {
	rules, err := d.load(ctx)
	if err != nil {
		return diag.All(err)
	}
	problems, err := rules.Problems(ctx)
	faults := slices.Concat(rules.Warnings(), problems, diag.All(err))
	for _, test := range rules.Tests(ctx) {
		faults = append(faults, diag.All(test.Run(ctx, 1))...)
	}
	d.rename(faults)
	return faults
}
