package rulesets_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

var supersBatches = flag.Uint64("supers-batches", 1, "how many batches of random 3D6 Supers builds to fight")

func TestEveryPairOfSampleSupersFights(t *testing.T) {
	t.Parallel()
	rules := load(t, "supers3d6")
	cast := declared(t, rules, "character")
	if len(cast) != 15 {
		t.Fatalf("the cast is %d strong, and the book's is 15", len(cast))
	}
	for i, one := range cast {
		for j, other := range cast[:i] {
			code := fmt.Sprintf("fight([%s], [%s]).rounds", one.Word, other.Word)
			g := rules.NewGame(runtime.Options{Seed: uint64(i*len(cast) + j), Trace: true})
			result, err := g.Eval(t.Context(), code)
			check(t, code, err)
			if rounds, _ := result.Value.AsInt(); err == nil && (rounds < 1 || rounds >= 100) {
				t.Errorf("%s is %d", code, rounds)
			}
		}
	}
}

// Each batch has a legal build around every power and facet. They fight duels on their tactics, twice so that one scene
// leads into another, and then brawls in which moves and answers are picked at random, as players might pick them.
func TestRandomLegalSupersFight(t *testing.T) {
	t.Parallel()
	base := load(t, "supers3d6", runtime.Text("extras.cowl", supersExtras))
	for batch := range *supersBatches {
		random := rand.New(rand.NewPCG(batch, 0))
		sheets := newSupersBuilder(t, base, random).legalBuilds(t)
		rules, err := base.With(t.Context(), runtime.Text("builds.cowl", joinSheets(sheets)))
		if check(t, "loading the builds", err); err != nil {
			t.FailNow()
		}
		for i := 0; i < len(sheets); i += 2 {
			pair := []supersSheet{sheets[i], sheets[(i+1)%len(sheets)]}
			seed := random.Uint64()
			duel := fmt.Sprintf("fight([%s], [%s])", pair[0].name, pair[1].name)
			_, err := rules.NewGame(runtime.Options{Seed: seed, Trace: true}).Eval(t.Context(), duel+"; "+duel)
			check(t, fmt.Sprintf("%s%s twice, with seed %d", joinSheets(pair), duel, seed), err)
		}
		for i := 0; i+2 < len(sheets); i += 3 {
			seed := random.Uint64()
			brawl := fmt.Sprintf("%s, %s vs %s, %[3]sMob", sheets[i].name, sheets[i+1].name, sheets[i+2].name)
			err := playAtRandom(t, rules, brawl, seed)
			check(t, fmt.Sprintf("%s%s, with seed %d", joinSheets(sheets[i:i+3]), brawl, seed), err)
		}
	}
}

func playAtRandom(t *testing.T, rules *runtime.Ruleset, scene string, seed uint64) error {
	random := rand.New(rand.NewPCG(seed, 1))
	answer := func(question runtime.Question) (value.Value, error) {
		if len(question.Choices) == 0 {
			return question.Default, nil
		}
		if question.Several {
			return value.List(oneOf(random, question.Choices)), nil
		}
		return oneOf(random, question.Choices), nil
	}
	g := rules.NewGame(runtime.Options{Seed: seed, Trace: true, Ask: answer})
	if _, err := g.Begin(t.Context(), scene); err != nil {
		return err
	}
	for {
		status, err := g.Status(t.Context())
		if err != nil || status.Over {
			return err
		}
		if status.Next != "" && random.IntN(2) == 0 {
			if err := takeAnyMove(t, g, random); err != nil {
				return err
			}
		}
		if _, err := g.Advance(t.Context()); err != nil {
			return err
		}
	}
}

func takeAnyMove(t *testing.T, g *runtime.Game, random *rand.Rand) error {
	if _, err := g.StartTurn(t.Context()); err != nil {
		return err
	}
	moves, err := g.Moves(t.Context())
	if len(moves) > 0 {
		_, err = g.Take(t.Context(), oneOf(random, moves))
	}
	return err
}

// A short round limit, since many random builds cannot hurt each other, and the sheets that some options name.
const supersExtras = `
setting round_limit = 6
character Everyday { points = 5, Mind = +2, Spirit = +1, power Sprinter }
character Hawk { Agility = +1, power Flight 1 }
`

// What an entry may say besides its level. It takes one line at random, or none.
var supersOptions = map[string][]string{
	"Affect Ghostly":              {`works_for = "defenses"`, `works_for = "both"`},
	"Alter-Ego":                   {"form = Everyday"},
	"Area":                        {"control = true"},
	"Armor":                       {"against = Psyche"},
	"Armor Piercing":              {"against = Psyche"},
	"Blaster":                     {`element = "fire"`},
	"Construct":                   {`weakness = "fire"`, "repaired_with = Arcane"},
	"Core Stat":                   {"rating = Strength", "rating = Shooting"},
	"Damage Field":                {`element = "fire"`},
	"Dimensional":                 {"only = true"},
	"Elemental Construct":         {`element = "air"`, `element = "fire"`, `element = "water"`, `element = "plants"`},
	"Explosion":                   {"only = true"},
	"Ghostly or Super-Dense Only": {`only = "super-dense"`},
	"Growing or Shrinking Only":   {`only = "shrinking"`},
	"Illusions":                   {`makes = "waste turns"`, `makes = "nothing"`},
	"Immunity":                    {`threats = ["fire"]`},
	"Only X":                      {"against = origin.Alien", "against = minion", "using = Spirit"},
	"Paralysis":                   {"against = Spirit"},
	"Paralyze":                    {"using = Mind", "using = Spirit, against = Spirit"},
	"Powerhouse":                  {"using = Fighting", "using = Toughness", "using = Spirit"},
	"Rage":                        {"raises = [Fighting, Agility]"},
	"Servitor/Sidekick":           {"sidekick = SELFAide"},
	"Shape-Shift":                 {"shapes = [Hawk]"},
	"Stat Boost":                  {"raises = Strength", "raises = Shooting"},
	"Stun":                        {"using = Mind", "using = Spirit"},
	"Swimming":                    {"only = true"},
	"Telepathy":                   {`lacks = ["attack"]`, `lacks = ["control", "read"]`},
	"Vampire":                     {"psychic = true"},
}

type supersSheet struct{ name, text string }

func joinSheets(sheets []supersSheet) string {
	var text strings.Builder
	for _, sheet := range sheets {
		text.WriteString(sheet.text)
	}
	return text.String()
}

type supersBuilder struct {
	rules                   *runtime.Ruleset
	random                  *rand.Rand
	powers, facets, origins []runtime.Declaration
	drafts                  int
}

func newSupersBuilder(t *testing.T, rules *runtime.Ruleset, random *rand.Rand) *supersBuilder {
	return &supersBuilder{
		rules: rules, random: random,
		powers: declared(t, rules, "power"), facets: declared(t, rules, "facet"), origins: declared(t, rules, "origin"),
	}
}

// legalBuilds drafts sheets around each power and facet until the rules find no problem with one.
func (b *supersBuilder) legalBuilds(t *testing.T) (legal []supersSheet) {
	wanted := slices.Concat(b.powers, b.facets)
	for try := 0; len(wanted) > 0; try++ {
		if try == 500 {
			t.Fatalf("no legal build has %s %s", wanted[0].Noun, wanted[0].Name)
		}
		drafts := make([]supersSheet, len(wanted))
		for i, trait := range wanted {
			drafts[i] = b.draft(trait)
		}
		rules, err := b.rules.With(t.Context(), runtime.Text("drafts.cowl", joinSheets(drafts)))
		if check(t, "loading drafts", err); err != nil {
			t.FailNow()
		}
		g := rules.NewGame(runtime.Options{})
		var missing []runtime.Declaration
		for i, draft := range drafts {
			sheet, err := g.Sheet(t.Context(), draft.name)
			if check(t, draft.text, err); len(sheet.Problems) == 0 {
				legal = append(legal, draft)
			} else {
				missing = append(missing, wanted[i])
			}
		}
		wanted = missing
	}
	b.random.Shuffle(len(legal), func(i, j int) { legal[i], legal[j] = legal[j], legal[i] })
	return legal
}

func (b *supersBuilder) draft(wanted runtime.Declaration) supersSheet {
	b.drafts++
	name := fmt.Sprint("Build", b.drafts)
	items := []string{
		fmt.Sprint("points = ", oneOf(b.random, []int{25, 40, 70, 100})),
		fmt.Sprint("npc = ", b.random.IntN(2) == 0),
		fmt.Sprintf("origin %q", oneOf(b.random, b.origins).Name),
		b.entryWith(wanted),
	}
	for _, stat := range strings.Fields("Fighting Shooting Agility Strength Toughness Mind Awareness Spirit") {
		items = append(items, fmt.Sprintf("%s = %d", stat, b.random.IntN(7)-1))
	}
	for range b.random.IntN(4) {
		items = append(items, b.power(oneOf(b.random, b.powers)))
	}
	if b.random.IntN(3) == 0 {
		items = append(items, oneOf(b.random, []string{
			"condition Arch-Foe", "kills = true", "knocks_back = true", "maneuvers = [grapple, disarm, setup]",
			"background Medicine 1", "background Science 1", `positive = "Bold"`, "position = 30",
		}))
	}
	text := fmt.Sprintf("character SELF { %s }\n", strings.Join(items, ", "))
	text += fmt.Sprintf("minion SELFMob { tn = %d, size = 10, %s }\n", 11+b.random.IntN(5), b.entryWith(wanted))
	if strings.Contains(text, "SELFAide") {
		text += "character SELFAide { sidekick_of = SELF, Fighting = +2 }\n"
	}
	return supersSheet{name, strings.ReplaceAll(text, "SELF", name)}
}

// entryWith writes a power, with whatever it takes to hold the wanted power or facet.
func (b *supersBuilder) entryWith(wanted runtime.Declaration) string {
	switch {
	case wanted.Name == "Stat Boost":
		return fmt.Sprintf("power Power Pool 6 { package Power Set { %s } }", b.power(wanted))
	case wanted.Name == "Powerhouse": // which needs 50 points to be spent on other things
		return b.power(wanted) + ", power Advantage 40"
	case wanted.Noun == "power":
		return b.power(wanted)
	case wanted.Owner == "":
		return b.power(oneOf(b.random, b.powers), b.entry(wanted))
	}
	owner := slices.IndexFunc(b.powers, func(power runtime.Declaration) bool { return power.Name == wanted.Owner })
	return b.power(b.powers[owner], b.entry(wanted))
}

func (b *supersBuilder) power(power runtime.Declaration, inside ...string) string {
	fitting := slices.DeleteFunc(slices.Clone(b.facets), func(facet runtime.Declaration) bool {
		return facet.Owner != "" && facet.Owner != power.Name
	})
	for range b.random.IntN(3) {
		inside = append(inside, b.entry(oneOf(b.random, fitting)))
	}
	part := func() string { return b.power(oneOf(b.random, b.powers)) }
	switch power.Name {
	case "Multi-Power":
		inside = append(inside, part(), part())
	case "Power Pool":
		inside = append(inside, "level = 20")
		for set := range b.random.IntN(3) {
			inside = append(inside, fmt.Sprintf(`package Power Set { label = "Set %d", %s }`, set, part()))
		}
	}
	return b.entry(power, inside...)
}

func (b *supersBuilder) entry(trait runtime.Declaration, inside ...string) string {
	if !slices.Contains(trait.Items, "levels = [1]") && trait.Name != "Power Pool" {
		inside = append(inside, fmt.Sprint("level = ", 1+b.random.IntN(3)))
	}
	if options := supersOptions[trait.Name]; len(options) > 0 && b.random.IntN(3) > 0 {
		inside = append(inside, oneOf(b.random, options))
	}
	return fmt.Sprintf("%s %q { %s }", trait.Noun, trait.Name, strings.Join(inside, ", "))
}

func declared(t *testing.T, rules *runtime.Ruleset, noun string) []runtime.Declaration {
	t.Helper()
	found, err := rules.List(noun)
	check(t, "listing "+noun, err)
	return found
}

func oneOf[T any](random *rand.Rand, items []T) T { return items[random.IntN(len(items))] }

// A heading on a printed sheet must not hide this slip, which would make a power do nothing.
func TestAKindOfAttackInCapitalsIsWarnedOf(t *testing.T) {
	t.Parallel()
	homebrew := runtime.Text("house.cowl", `power Hex { cost = 1, modify attack.damage += 1 when kind == "Physical" or kind == "Mental" }`)
	rules, err := rulesets.Load(t.Context(), "supers3d6", homebrew)
	if err != nil {
		t.Fatal(err)
	}
	if warnings := rules.Warnings(); len(warnings) != 2 {
		t.Errorf("the warnings are %v, want one for each text", warnings)
	}
}
