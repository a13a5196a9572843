package runtime_test

import (
	"crypto/sha256"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

var (
	updateGoldens = flag.Bool("update", false, "write the files in testdata/golden afresh")
	dumpGoldens   = flag.String("dump", "", "write the goldens' whole texts into this folder, to compare with another commit's")
)

const goldenFolder = "../testdata/golden"

// A goldenGame is a ruleset and what to ask of it.
type goldenGame struct {
	name      string
	fights    []goldenFight
	questions []string
}

type goldenFight struct {
	scene   string
	opening string // code to run once it has begun
}

var goldenGames = []goldenGame{
	{
		name:   "brawl",
		fights: []goldenFight{{scene: "Duel"}, {scene: "Storm"}, {scene: "Ambush"}},
		questions: []string{
			"attack(Ace, Brick).damage",
			"attack(Brick, DrVolt); DrVolt.Body",
			"attack(Ace, Thugs); attack(Brick, Thugs); Thugs.Body",
			"Ace.Body = 2; Brick.Body = 2; fight(Duel).winner",
		},
	},
	{
		name: "supers3d6",
		fights: []goldenFight{
			{scene: "Showdown"},
			{scene: "Constricta, Bladesman, Electron, Bigfoot vs BlowUp, TheSiberian, Blinker, Bounceback"},
			{scene: "MedicineMan, Cuculcan, Alchemo vs Wendigo, ThunderGod, GiantAlienRobot"},
			{scene: "Legion, Swarm, Warden vs Ember, Changeling, Thugs(size = 8)", opening: "change_form(Changeling)"},
		},
		questions: []string{
			"melee(TheSiberian, Bladesman); Bladesman.Body",
			"melee(Bigfoot, Thugs); Thugs.members",
			"check(Electron, Mind, 13).success",
		},
	},
	{
		name:   "roughmagic",
		fights: []goldenFight{{scene: "Showdown"}, {scene: "TobiasClay, Constable vs JackBramble"}},
		questions: []string{
			"blast(MotherCinder, CountessVesper).damage",
			"blast(MotherCinder, Constable); Constable.Health",
		},
	},
	{
		name:   "pool25d6",
		fights: []goldenFight{{scene: "Showdown"}, {scene: "AtlasJones, NightHeron vs ScrapGolem, Henchman, Henchman"}},
		questions: []string{
			"threaten(ScrapGolem, NightHeron); NightHeron.Dice",
			"attack(ScrapGolem, Henchman); Henchman.Dice",
		},
	},
	{
		name:   "supersred",
		fights: []goldenFight{{scene: "Showdown"}, {scene: "Bulwark vs Nightjar, DockPatrol"}},
		questions: []string{
			"attack(Lamplighter, MajorRime).damage",
			"attack(Bulwark, DockPatrol); DockPatrol.Rating",
		},
	},
	{
		name:   "murpg",
		fights: []goldenFight{{scene: "Showdown"}, {scene: "OldQuarry vs Freight"}},
		questions: []string{
			"attack(Freight, MadamFilament, d6); MadamFilament.Health",
			"wound(Freight, TinLark, d3); TinLark.Energy",
		},
	},
}

func (game goldenGame) load(t *testing.T) *runtime.Ruleset {
	switch game.name {
	case "brawl":
		return load(t, brawl)
	case "supers3d6":
		cast := readFile(t, filepath.Join(goldenFolder, "supers3d6.cowl"))
		return must(rulesets.Load(t.Context(), game.name, runtime.Text("cast.cowl", cast)))(t)
	}
	return must(rulesets.Load(t.Context(), game.name))(t)
}

// TestGoldens holds the engine to its recorded results. A change to a ruleset may call for -update; one to the engine should not.
func TestGoldens(t *testing.T) {
	for _, game := range goldenGames {
		t.Run(game.name, func(t *testing.T) {
			t.Parallel()
			r := &recording{T: t, rules: game.load(t)}
			r.sheets()
			for _, question := range game.questions {
				r.odds(question)
			}
			for _, fight := range game.fights {
				r.tracedFight(fight, 1)
				r.tracedFight(fight, 2)
				r.savedFight(fight)
				r.moves(fight)
				r.simulation(fight)
			}
			r.compare(game.name + ".txt")
		})
	}
}

// A recording is one game's results, in titled sections.
type recording struct {
	*testing.T
	rules    *runtime.Ruleset
	sections []*section
}

type section struct {
	title string
	shown int // how many lines a golden file has in full
	lines []string
}

func (r *recording) begin(shown int, format string, args ...any) {
	r.sections = append(r.sections, &section{title: fmt.Sprintf(format, args...), shown: shown})
}

func (r *recording) printf(format string, args ...any) {
	last := r.sections[len(r.sections)-1]
	last.lines = append(last.lines, strings.Split(fmt.Sprintf(format, args...), "\n")...)
}

const sectionMark = "== "

func (s *section) whole() string {
	return sectionMark + s.title + "\n" + strings.Join(s.lines, "\n") + "\n\n"
}

// abridged has the first lines, and a digest of the others.
func (s *section) abridged() string {
	if len(s.lines) <= s.shown {
		return s.whole()
	}
	rest := s.lines[s.shown:]
	digest := sha256.Sum256([]byte(strings.Join(rest, "\n")))
	excerpt := strings.Join(s.lines[:s.shown], "\n")
	return fmt.Sprintf("%s%s\n%s\n… %d more lines, digest %x\n\n", sectionMark, s.title, excerpt, len(rest), digest[:8])
}

func (r *recording) write(path string, text func(*section) string) {
	var all strings.Builder
	for _, s := range r.sections {
		all.WriteString(text(s))
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		r.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(all.String()), 0o644); err != nil {
		r.Fatal(err)
	}
}

func (r *recording) compare(file string) {
	if *dumpGoldens != "" {
		r.write(filepath.Join(*dumpGoldens, file), (*section).whole)
	}
	path := filepath.Join(goldenFolder, file)
	if *updateGoldens {
		r.write(path, (*section).abridged)
	}
	golden := strings.ReplaceAll(readFile(r, path), "\r\n", "\n")
	recorded := strings.Split("\n"+golden, "\n"+sectionMark)[1:]
	if len(recorded) != len(r.sections) {
		r.Fatalf("%s has %d sections, want %d", path, len(recorded), len(r.sections))
	}
	for i, s := range r.sections {
		got, want := strings.TrimSpace(s.abridged()), strings.TrimSpace(sectionMark+recorded[i])
		if got != want {
			r.Errorf("%s: %s\n%s", path, s.title, firstChangedLine(got, want))
		}
	}
	if r.Failed() {
		r.Log("for the whole texts, run this test with -dump FOLDER here and at a commit where it passes; -update accepts the change")
	}
}

func firstChangedLine(got, want string) string {
	gotLines, wantLines := strings.Split(got+"\n(end)", "\n"), strings.Split(want+"\n(end)", "\n")
	i := 0
	for i < min(len(gotLines), len(wantLines))-1 && gotLines[i] == wantLines[i] {
		i++
	}
	return fmt.Sprintf(" got: %s\nwant: %s", gotLines[i], wantLines[i])
}
