package runtime_test

import (
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime"
)

func files(pairs ...string) fstest.MapFS {
	fsys := fstest.MapFS{}
	for ; len(pairs) > 0; pairs = pairs[2:] {
		fsys[pairs[0]] = &fstest.MapFile{Data: []byte(pairs[1])}
	}
	return fsys
}

func TestLayers(t *testing.T) {
	fsys := files(
		"base/a.cowl", `setting x = 1; setting y = twice(x); action f() { a = 1; b = 2 }`,
		"base/deep/b.lua", `function twice(n) return 2 * n end`,
		"base/.hidden/c.cowl", `not rules at all`,
		"one.cowl", `use "./base"; patch setting x = 2; patch action f { a = 3 }`,
		"other.cowl", `use "base"; patch action f { b = 4 }`,
		"rival.cowl", `use "./base"; patch action f { drop a }`,
		"over.cowl", `use "./one"; use "./other.cowl"; patch action f { a = 5 }`,
		"clash.cowl", `use "./one"; use "./rival"`,
		"twice.cowl", "use \"./base\"\npatch setting x = 2\npatch setting x = 3",
		"circle.cowl", `use "./circle"`,
		"escape.cowl", `use "../secret"`,
		"notes.txt", `setting z = 1`,
		"text.cowl", `use "./notes.txt"`,
		"sub/table.cowl", `table t from "../outside.csv"`,
		"outside.csv", "a,b\n1,2",
	)
	loader := runtime.Loader{Settings: map[string]string{"X": "7 / 2"}}
	rules := must(loader.Load(t.Context(), runtime.FS(fsys, "over.cowl")))(t)
	expectValue(t, rules.NewGame(runtime.Options{}), "[y, f().a, f().b]", "[7, 5, 4]")

	for _, bad := range []struct {
		path  string
		code  diag.Code
		words string
	}{
		{"clash.cowl", diag.Clash, "one.cowl:1"},
		{"twice.cowl", diag.Clash, "twice.cowl:2"},
		{"circle.cowl", diag.Cycle, "circle.cowl uses circle.cowl"},
		{"escape.cowl", diag.File, "may read"},
		{"text.cowl", diag.File, "not a .cowl"},
		{"sub/table.cowl", diag.File, "outside the ruleset's folder"},
		{"nothing", diag.File, "no file or folder"},
	} {
		_, err := runtime.Loader{}.Load(t.Context(), runtime.FS(fsys, bad.path))
		expectFault(t, err, bad.code, bad.words)
	}
}

func TestALayerKeepsTheMeaningOfItsNames(t *testing.T) {
	base := runtime.FS(files("a.cowl", `
		trait power { }; trait origin { }; unit hero { stat Might = 2 }
		power Iron Skin { cost = 3 }; power Speed { cost = 4 }; power Stun { cost = 5 }; action stun(actor) { }
		hero Ann { }
		action sums() { for n in [1] { total = max(IronSkin.cost, 1) + Speed.cost + Stun.cost + Ann[Might] } }`), ".")
	for over, want := range map[string]string{
		`origin Speed { cost = 100 }; power Might { }`:             "14",
		`origin IronSkin { cost = 100 }`:                           "14",
		`patch unit hero { stat Speed = 100 }`:                     "14",
		`define max(a, b) = 100`:                                   "14",
		`drop power Stun; power Stun { cost = 100 }`:               "109",
		`patch power Speed { cost = max(1) }; define max(a) = 100`: "110",
	} {
		rules := must(runtime.Loader{}.Load(t.Context(), base))(t)
		expectValue(t, rules.NewGame(runtime.Options{}), over+"; sums().total", want)
		expectValue(t, must(rules.With(t.Context(), runtime.Text("over.cowl", over)))(t).NewGame(runtime.Options{}), "sums().total", want)
	}
}

func TestBuiltInRulesMayAskAboutADroppedTrait(t *testing.T) {
	const text = `
		trait power { }; unit hero { }; hero Ann { power Rage { facet Wild } }
		power Rage { option heat = 1; facet Wild { }; action roar(actor) { } }
		power Calm { after roar { } }
		power Luck { }
		define fury(who) = if has(who, Wild) or level(who, Rage) > 0 then held(who, Rage).heat else 0
		action bless(actor) { apply(actor, Luck) }
		action gamble(actor) { apply(actor, [Rage][1]) }`
	loader := runtime.Loader{Library: files("game/a.cowl", text)}
	game := must(loader.Load(t.Context(), runtime.Named("game")))(t).NewGame(runtime.Options{})
	expectValue(t, game, "fury(Ann)", "1")
	expectValue(t, game, "drop power Rage; [fury(Ann), count(Ann.problems), traits(power)]", "[0, 1, [Calm, Luck]]")
	for _, code := range []string{"gamble(Ann)", "has(Ann, Rage)", "drop power Luck"} {
		_, err := game.Eval(t.Context(), code)
		expectFault(t, err, diag.Dropped, "was dropped")
	}
	_, err := loader.Load(t.Context(), runtime.Text("own.cowl", text), runtime.Text("over.cowl", "drop power Rage"))
	expectFault(t, err, diag.Dropped, "Wild")
}

func TestEmbeddedRulesSeeNoDisk(t *testing.T) {
	path := must(filepath.Abs(brawl))(t)
	use := fmt.Sprintf("use %q", filepath.ToSlash(path))
	for _, source := range []runtime.Source{runtime.Text("t", use), runtime.FS(files("a.cowl", use), "a.cowl")} {
		_, err := runtime.Loader{}.Load(t.Context(), source)
		expectFault(t, err, diag.File, "")
	}
	_, err := load(t, brawl).NewGame(runtime.Options{}).Eval(t.Context(), use)
	expectFault(t, err, diag.File, "may read")
	must(runtime.Loader{ReadFiles: true}.Load(t.Context(), runtime.Text("t", use)))(t)
}

func TestLinksLeadNowhereNew(t *testing.T) {
	root := t.TempDir()
	for name, text := range map[string]string{
		"secret.csv": "a,b\n1,2", "secret.txt": "setting a = 1", "rules/table.cowl": `table t from "link.csv"`, "rules/use.cowl": `use "./link.cowl"`,
	} {
		path := filepath.Join(root, name)
		must(0, os.MkdirAll(filepath.Dir(path), 0o700))(t)
		must(0, os.WriteFile(path, []byte(text), 0o600))(t)
	}
	if os.Symlink("../secret.csv", filepath.Join(root, "rules/link.csv")) != nil || os.Symlink("../secret.txt", filepath.Join(root, "rules/link.cowl")) != nil {
		t.Skip("this system makes no links")
	}
	for _, name := range []string{"table.cowl", "use.cowl"} {
		for _, source := range []runtime.Source{runtime.Path(filepath.Join(root, "rules", name)), runtime.FS(os.DirFS(filepath.Join(root, "rules")), name)} {
			_, err := runtime.Loader{}.Load(t.Context(), source)
			expectFault(t, err, diag.File, "link.c")
		}
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	const clean = "unit hero { stat Wits = 0 }\ntrait gift { }\ngift Café's Gift { modify self.Wits *= 2 }\nhero \"Señor\" {\n  Wits = -3\n  gift Café's Gift\n}\n"
	for name, text := range map[string]string{
		"CRLF and a BOM":  "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"word processor":  strings.NewReplacer(`"Señor"`, "“Señor”", "'", "’", "-", "–", "*=", "×=", "  ", "\u00a0\t").Replace(clean),
		"decomposed":      strings.Replace(clean, "é", "e\u0301", 1),
		"any case":        strings.NewReplacer("hero \"", "HERO \"", "  Wits", "  wits", "  gift Café's", "  Gift CAFÉS", "unit", "Unit", "stat", "Stat").Replace(clean),
		"invisible marks": strings.ReplaceAll(clean, " = ", "\u200b = \u200e"),
	} {
		t.Run(name, func(t *testing.T) {
			rules := must(runtime.Loader{}.Load(t.Context(), runtime.FS(files("a.cowl", text), "a.cowl")))(t)
			expectValue(t, rules.NewGame(runtime.Options{}), "Señor.Wits", "-6")
		})
	}
}

func TestTheOrderOfDeclarationsChangesNothing(t *testing.T) {
	texts := []string{
		`state log = []`, `on round_start { game.log += [d6] }`, `on round_start { game.log += ["a"] }`,
		`power One { modify attack.damage = 1 }`, `power Two { modify attack.damage = 2 }`, `character Both { power Two, power One }`,
		`patch action attack { game.log += ["b"] }`, `patch action attack { game.log += ["c"] }`,
	}
	for _, path := range must(fs.Glob(os.DirFS(brawl), "*.cowl"))(t) {
		items, _ := lang.Parse(&diag.Source{Text: readFile(t, filepath.Join(brawl, path))}, limit.Limits{})
		for _, item := range items {
			texts = append(texts, item.Source())
		}
	}
	const code = `[fight(Ambush), game.log, units(), traits(power), attack(Both, Thugs, hit = true).damage, [u.spent for u in units()]]`
	random, want := rand.New(rand.NewPCG(1, 2)), ""
	for range 20 {
		cut := random.IntN(len(texts))
		fsys := files("a.cowl", strings.Join(texts[:cut], "\n"), "b/c.cowl", strings.Join(texts[cut:], "\n"))
		got := eval(t, must(runtime.Loader{}.Load(t.Context(), runtime.FS(fsys, ".")))(t).NewGame(runtime.Options{Seed: 9}), code)
		if want == "" {
			want = got
		} else if got != want {
			t.Fatalf("got %s, want %s", got, want)
		}
		random.Shuffle(len(texts), func(i, j int) { texts[i], texts[j] = texts[j], texts[i] })
	}
}

func repeated(n int, format string) string {
	var text strings.Builder
	for i := range n {
		text.WriteString(strings.NewReplacer("@", strconv.Itoa(i), "^", strconv.Itoa(i+1)).Replace(format) + "\n")
	}
	return text.String()
}

func TestSmallFilesCannotCauseEndlessLoading(t *testing.T) {
	loader := runtime.Loader{Limits: limit.Limits{Steps: 200_000}}
	for _, text := range []string{
		"action a() { s0 = 1\n" + repeated(300, "s^ = s@") + "}\n" + repeated(2000, "action b@() extends a { }"),
		"trait p { }; p G0 { }\n" + repeated(60, `p G^ { grant p G@, grant p G@ { label = "b" } }`),
		"action a0() { }\n" + repeated(300, "action a^() extends a@ { }"),
		"setting x = 1" + strings.Repeat(" + 1", 9000),
		"setting x = " + strings.Repeat("not ", 9000) + "true",
		"setting x = " + strings.Repeat(`"{`, 9000),
	} {
		_, err := loader.Load(t.Context(), runtime.Text("t", text))
		expectFault(t, err, diag.Limit, "limit")
	}
}

// BenchmarkScale shows that ten times the rules, or the units, take about ten times as long.
func BenchmarkScale(b *testing.B) {
	for _, n := range []int{1000, 10000} {
		for _, job := range [][2]string{
			{"powers", repeated(n, "power P@ { cost = level, modify attack.damage += level, after attack when hit { self.Body += 1 } }")},
			{"characters", repeated(n, "character C@ { Fighting = 2, power Weapon 1, power Rage }")},
			{"rows", fmt.Sprintf("table t {\n| d%d | what |\n%s}", n, repeated(n, "| ^ | {@ + 1} coins |"))},
		} {
			b.Run(fmt.Sprintf("%s/%d", job[0], n), func(b *testing.B) {
				b.ReportAllocs()
				for b.Loop() {
					if _, err := load(b, brawl, job[1]).Problems(b.Context()); err != nil {
						b.Fatal(err)
					}
				}
			})
		}
	}
	for _, n := range []int{10, 100} {
		b.Run(fmt.Sprintf("units/%d", n), func(b *testing.B) {
			g := load(b, brawl, fmt.Sprintf("scene Melee { side a = [Ace() for n in 1..%d], side b = [Brick() for n in 1..%[1]d] }", n/2)).NewGame(runtime.Options{})
			b.ReportAllocs()
			b.ResetTimer()
			simulation := must(g.Simulate(b.Context(), "Melee", runtime.Trials{Count: b.N, Workers: 1}))(b)
			b.ReportMetric(simulation.MeanRounds(), "rounds")
		})
	}
}
