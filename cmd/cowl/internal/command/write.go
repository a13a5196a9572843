package command

import (
	"context"
	"maps"
	"slices"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/disk"
	"github.com/cowl-lang/cowl/cmd/cowl/internal/layer"
	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

func (s *Session) writeCommand() prompt.Command {
	return prompt.Command{
		Name: "write", Args: "FILE", In: prompt.REPL,
		Short:   "Save the declarations and patches that you have typed, as rules to share",
		Example: ":write house.cowl",
		Setup: func(flags *pflag.FlagSet) prompt.Run {
			options := new(writeOptions)
			flags.BoolVar(&options.force, "force", false, "replace the file, whatever is in it")
			prompt.JSONFlag(flags, &options.json)
			return func(ctx context.Context, _ *prompt.Session, args []string) error { return options.run(ctx, s, args[0]) }
		},
	}
}

type writeOptions struct{ force, json bool }

func (o *writeOptions) run(ctx context.Context, s *Session, name string) error {
	game := s.Core().Game()
	if len(game.Declared()) == 0 {
		return prompt.Refusal("you have declared nothing to write").WithFix("type a declaration or a patch first; :save keeps a game")
	}
	path, err := rulesFile(name)
	if err != nil {
		return err
	}
	uses, err := usesFor(s.Rules, path)
	if err != nil {
		return err
	}
	replacing := exists(path)
	if replacing {
		if err := o.mayReplace(s, path); err != nil {
			return err
		}
	}
	d, err := newDraft(path)
	if err != nil {
		return err
	}
	defer d.discard()
	text, err := draftLayer(ctx, d, uses, append(settingPatches(s.Rules, game.Rules()), game.Declared()...), game.Rules())
	if err == nil && replacing {
		err = d.failure(disk.WriteFile(path, []byte(text)))
	} else if err == nil {
		err = d.publish()
	}
	if err != nil {
		return err
	}
	s.written = append(s.written, text)
	s.Core().MarkDeclarationsSaved()
	if o.json {
		return s.Out.JSON(map[string]string{"path": path})
	}
	s.Err.Linef("Wrote %s. Load it with cowl -r %s", path, pathWord(path))
	return nil
}

// mayReplace refuses, unless it is forced, any file but one that this prompt wrote and that nobody has edited since.
func (o *writeOptions) mayReplace(s *Session, path string) error {
	old, err := readSave(path)
	switch {
	case err != nil:
		return fileError(path, "replaced", err)
	case !o.force && !slices.Contains(s.written, string(old)):
		return alreadyThere(path).WithFix("choose another name, or replace it with :write --force")
	}
	return nil
}

// settingPatches returns what --set changed, which is as much part of the game's rules as what was typed.
func settingPatches(asked prompt.Rules, rules *runtime.Ruleset) (patches []string) {
	settings, _ := rules.List("setting") // all rules have this noun
	for _, name := range slices.Sorted(maps.Keys(asked.Settings)) {
		for _, setting := range settings {
			if value.Fold(setting.Name) == value.Fold(name) && len(setting.Items) > 0 {
				patches = append(patches, "patch setting "+setting.Word+" = "+setting.Items[0])
			}
		}
	}
	return patches
}

// draftLayer writes the inputs as one layer, and fails unless loading it gives the wanted rules.
func draftLayer(ctx context.Context, d draft, uses, inputs []string, wanted *runtime.Ruleset) (text string, err error) {
	writer := layer.Writer{Uses: uses, Path: func(path string) string { return pathFrom(d.final, path) }}
	writer.Use = func(use *lang.Use) string {
		if !use.Quoted || slices.Contains(prompt.BuiltIn(), use.Target.Text) {
			return "use " + use.Target.Text
		}
		return "use " + value.Text(writer.Path(use.Target.Text)).Quoted()
	}
	var faults diag.List
	for _, cancelDrops := range []bool{false, true} {
		writer.CancelDrops = cancelDrops
		text, err = lang.Format(&diag.Source{Name: d.final, Text: writer.Text(inputs)})
		if err != nil {
			return "", err
		}
		if err := d.write("", text); err != nil {
			return "", err
		}
		faults = checkWritten(ctx, d, wanted)
		if len(faults) == 0 {
			return text, nil
		}
	}
	if ctx.Err() != nil {
		return "", ctx.Err()
	}
	return "", faults
}

// checkWritten returns why a draft does not load as the wanted rules, or nil if it does.
func checkWritten(ctx context.Context, d draft, wanted *runtime.Ruleset) diag.List {
	const fix = "type all of a thing's changes as one patch, after an :undo of the others; if the rules' files have changed, :reload"
	loaded, err := d.load(ctx)
	if err != nil {
		return append(diag.List{prompt.Refusal("nothing was written: what you typed would not load as one file, for the reason below")}, diag.All(err)...)
	}
	if thing := layer.Difference(wanted, loaded); thing != "" {
		return diag.List{prompt.Refusal("nothing was written: in one file, %s would not be what it is in this game", thing).WithFix(fix)}
	}
	return nil
}
