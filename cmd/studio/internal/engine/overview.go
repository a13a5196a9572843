package engine

import (
	"context"
	"io/fs"
	"maps"
	"regexp"
	"slices"
	"strconv"

	"github.com/cowl-lang/cowl/cmd/internal/starter"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

// An overview is what the page's pickers offer under some rules.
type overview struct {
	Title      string
	Game       string // the built-in ruleset that they are, or are over
	Scenes     []named
	Units      []named
	Traits     []named  // those in the user's own files
	UnitNouns  []string // those that have sheets or, if there are none yet, all
	TraitNouns []string
}

type named struct{ Noun, Name, Word, About string }

func (c call) overview(ctx context.Context, p project) (overview, error) {
	rules, err := c.load(ctx, p.Files, p.rules())
	if err != nil {
		return overview{}, err
	}
	o := overview{Title: rules.Title(), Game: gameUnder(p.Files, p.Layer)}
	if isBuiltIn(p.Layer) {
		o.Game = p.Layer
	}
	all := rules.Declarations()
	unitNouns := namesOf(all, "unit")
	traitNouns := namesOf(all, "trait")
	for _, d := range all {
		item := named{d.Noun, d.Name, d.Word, d.About}
		switch {
		case d.Noun == "scene":
			o.Scenes = append(o.Scenes, item)
		case slices.Contains(unitNouns, d.Noun):
			o.Units = append(o.Units, item)
			o.UnitNouns = append(o.UnitNouns, d.Noun)
		case slices.Contains(traitNouns, d.Noun):
			if d.Noun != "facet" { // those go on an entry, and not on a sheet
				o.TraitNouns = append(o.TraitNouns, d.Noun)
			}
			if p.holds(d.Pos) {
				o.Traits = append(o.Traits, item)
			}
		}
	}
	o.TraitNouns = slices.Compact(o.TraitNouns)
	o.UnitNouns = slices.Compact(o.UnitNouns)
	if len(o.UnitNouns) == 0 {
		o.UnitNouns = unitNouns
	}
	return o, nil
}

func namesOf(all []runtime.Declaration, noun string) (names []string) {
	for _, d := range all {
		if d.Noun == noun {
			names = append(names, d.Name)
		}
	}
	return names
}

type startersRequest struct {
	Game, Name string
	Taken      []string // the files that there are
}

type newFile struct{ Kind, File, Text string }

// starters returns each kind of file that cowl new offers for a game, filled in for a name.
func (call) starters(_ context.Context, r startersRequest) ([]newFile, error) {
	game, err := fs.Sub(rulesets.Library(), r.Game)
	if err != nil {
		return nil, err
	}
	offered, err := starter.Offered(game)
	if err != nil {
		return nil, err
	}
	stem := starter.Slug(r.Name)
	if stem == "" {
		return nil, diag.New(diag.Pos{}, diag.Arguments, "a name needs a letter or a digit")
	}
	file := stem + ".cowl"
	for n := 2; slices.Contains(r.Taken, file); n++ {
		file = stem + "-" + strconv.Itoa(n) + ".cowl"
	}
	var files []newFile
	for _, kind := range slices.Sorted(maps.Keys(offered)) {
		files = append(files, newFile{kind, file, withoutCommands(offered[kind].Fill(r.Name, file, []string{"use " + r.Game}))})
	}
	return files, nil
}

var (
	commandsAfterColon = regexp.MustCompile(`:(\n# +cowl .*)+`)
	commandAlone       = regexp.MustCompile(`(?m)^# +cowl .*\n| (See )?cowl list .*| Every \.cowl file in this folder .*`)
)

// withoutCommands takes the advice for a terminal out of a starter's comments.
func withoutCommands(text string) string {
	return commandAlone.ReplaceAllString(commandsAfterColon.ReplaceAllString(text, "."), "")
}
