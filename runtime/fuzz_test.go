package runtime_test

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"flag"
	"fmt"
	"math/rand/v2"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"testing"
	"time"
	"unicode"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
)

// tight keeps each fuzzed input quick.
var tight = runtime.Loader{Limits: limit.Limits{
	Steps: 20_000, OddsSteps: 50_000, LuaSteps: 5_000, Items: 2_000, Digits: 200, Dice: 200, Units: 50, Time: 5 * time.Second,
}}

// checkFault fails on a message that shows Cowl's insides. A panic fails the test by itself.
func checkFault(t *testing.T, err error) {
	for _, fault := range diag.All(err) {
		if fault.Code == diag.Internal || fault.Message == "" {
			t.Fatalf("a bad fault: %s", fault.Render())
		}
		fault.Render()
	}
}

// languageSamples returns each of the language's tests and error cases as code to evaluate over Brawl.
func languageSamples(tb testing.TB) (samples []string) {
	for _, path := range must(filepath.Glob("../testdata/errors/*.cowl"))(tb) {
		for chunk := range strings.SplitSeq(readFile(tb, path), "#---\n") {
			samples = append(samples, chunk)
		}
	}
	for _, path := range must(filepath.Glob("../testdata/language/*.cowl"))(tb) {
		preamble, tests, _ := strings.Cut(strings.Replace(readFile(tb, path), `use "../../examples/brawl"`, "", 1), "\ntest ")
		for test := range strings.SplitSeq(tests, "\ntest ") {
			_, body, _ := strings.Cut(strings.TrimSuffix(strings.TrimSpace(test), "}"), "{\n")
			samples = append(samples, preamble+body)
		}
	}
	return samples
}

// FuzzEval runs whatever loads, in every way that it can be run.
func FuzzEval(f *testing.F) {
	for _, sample := range languageSamples(f) {
		f.Add(sample)
	}
	rules := must(tight.Load(f.Context(), runtime.Path(brawl)))(f)
	f.Fuzz(func(t *testing.T, code string) { runEveryWay(t, rules, code) })
}

func runEveryWay(t *testing.T, rules *runtime.Ruleset, code string) {
	ctx, g := t.Context(), rules.NewGame(runtime.Options{Trace: true})
	result, err := g.Eval(ctx, code)
	if checkFault(t, err); err != nil {
		return
	}
	must(json.Marshal(result.Value))(t)
	_ = result.Trace.String()
	checkAgainstPlain(t, rules, 0, code, "fight(Ambush)")
	_, err = rules.NewGame(runtime.Options{}).ExactOdds(ctx, code)
	checkFault(t, err)
	for _, declaration := range g.Rules().Declarations() {
		if declaration.Noun == "character" && declaration.Pos.Source.Name == "input" {
			_, err = g.Sheet(ctx, declaration.Name)
			checkFault(t, err)
		}
	}
	saved, err := g.Save(ctx)
	if checkFault(t, err); err == nil {
		checkFault(t, g.Restore(ctx, saved))
	}
	_, err = g.Eval(ctx, "fight(Ambush)")
	checkFault(t, err)
}

// FuzzRestore changes the inside of a save and seals it again, since a checksum would stop nearly everything else.
func FuzzRestore(f *testing.F) {
	rules := must(tight.Load(f.Context(), runtime.Path(brawl), runtime.Text("sandbox", sandbox)))(f)
	for seed := range uint64(6) {
		g, random := rules.NewGame(runtime.Options{Seed: seed}), rand.New(rand.NewPCG(seed, 4))
		for range 20 {
			_, _ = g.Eval(f.Context(), deeds[random.IntN(len(deeds))]) // those that fail change nothing
		}
		var file struct{ Game json.RawMessage }
		must(0, json.Unmarshal(must(g.Save(f.Context()))(f), &file))(f)
		f.Add(must(json.Marshal(file.Game))(f))
	}
	f.Fuzz(func(t *testing.T, game []byte) {
		ctx, g := t.Context(), rules.NewGame(runtime.Options{Trace: true})
		checkFault(t, g.Restore(ctx, game))
		compact, err := json.Marshal(json.RawMessage(game))
		if err != nil {
			return
		}
		err = g.Restore(ctx, fmt.Appendf(nil, `{"format": "cowl saved game", "version": 1, "checksum": "%x", "game": %s}`, sha256.Sum256(compact), compact))
		if checkFault(t, err); err != nil {
			return
		}
		_, err = g.Status(ctx)
		checkFault(t, err)
		for _, code := range []string{"fight()", "fight(Ambush)", "fire(scene_end)", "[x.level, take(z[1])]"} {
			_, err = g.Eval(ctx, code)
			checkFault(t, err)
		}
		saved, err := g.Save(ctx)
		if checkFault(t, err); err == nil && !bytes.Contains(saved, []byte("checksum")) {
			t.Error("the save is not whole")
		}
	})
}

// TestMangledRulesNeverPanic swaps words between the language's own tests, which reaches deeper than changing bytes does.
func TestMangledRulesNeverPanic(t *testing.T) {
	t.Parallel()
	rules := must(tight.Load(t.Context(), runtime.Path(brawl)))(t)
	var programs [][]string
	for _, code := range languageSamples(t) {
		programs = append(programs, words.FindAllString(code, -1))
	}
	random := rand.New(rand.NewPCG(*mangleSeed, 5))
	for range *mangleCount {
		program, donor := slices.Clone(programs[random.IntN(len(programs))]), programs[random.IntN(len(programs))]
		for range 1 + random.IntN(2) {
			at, from := len(program)-1-random.IntN(1+len(program)/2), random.IntN(len(donor))
			for tries := 0; tries < 20 && isWord(program[at]) != isWord(donor[from]); tries++ {
				from = random.IntN(len(donor))
			}
			program[at] = donor[from]
		}
		func() {
			defer func() {
				if caught := recover(); caught != nil {
					t.Errorf("%v\n%s\n%s", caught, strings.Join(program, ""), debug.Stack())
				}
			}()
			runEveryWay(t, rules, strings.Join(program, ""))
		}()
	}
}

var (
	mangleCount = flag.Int("mangle", 300, "how many mangled programs to try")
	mangleSeed  = flag.Uint64("mangle-seed", 1, "the seed for mangling")
	words       = regexp.MustCompile(`\s*(\w+|"[^"\n]*"|[-+*<>=!]=|\S)`)
)

func isWord(word string) bool {
	return strings.ContainsFunc(word, func(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) })
}
