package workbench

import (
	"cmp"
	"context"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A tryPlan is the bouts in which a trait is tried. It follows from the rules alone, so a fight's seed can say which bout it is.
type tryPlan struct {
	rules *runtime.Ruleset // with a scene for each bout
	trait *model.Trait
	// parts are the traits whose rules are counted: the one that is tried, its facets, its grants, and the user's own
	// conditions that any of those applies.
	parts []*model.Trait
	// isPassedOn has the parts that are applied or come with one that is. They count whoever holds them.
	isPassedOn map[*model.Trait]bool
	// actions has those that each of the parts gives.
	actions map[*model.Trait][]*model.Action
	// unitRules are the user's rules for whole unit nouns that name the trait, as an aura's do.
	unitRules []*model.Rule
	bouts     []*bout
	notes     []string
	// isGivenByRules says that some rule applies the trait, and may set more up for it than a bout does.
	isGivenByRules bool
}

// A bout is a scene in which someone has the trait.
type bout struct {
	build *build
	scene string
	title string
	// holders are the names of the units that have the trait, and sheets those of their sheets.
	holders, sheets []string
	// isImprovised has units sometimes make the moves that the trait is about, and answer at random, as players might.
	isImprovised bool
}

func (p *tryPlan) boutOf(seed uint64) *bout { return p.bouts[seed%uint64(len(p.bouts))] }

// The kinds of bout.
const (
	duelBout   = iota
	teamBout   // two against two
	mobBout    // one against a unit of another noun, or against three of the cheapest
	mirrorBout // both have the trait
	boutKinds
)

// fewestBouts gives a trait with few builds a range of holders and foes.
const fewestBouts = 48

func newTryPlan(ctx context.Context, rules *runtime.Ruleset, text string, on []string) (*tryPlan, error) {
	asked, err := parseRequestAmong(declaredAs(rules, "trait"), text)
	if err != nil {
		return nil, err
	}
	if engine.Bound(rules).Turn == nil {
		return nil, diag.New(diag.Pos{}, diag.Unknown, "these rules have no fights to try %s in", asked.trait.Name).
			WithFix("declare the actions initiative(actor) and turn(actor)")
	}
	c, err := newCatalog(ctx, rules)
	if err != nil {
		return nil, err
	}
	trait, _ := c.find(asked.trait).(*model.Trait)
	builds, err := c.builds(ctx, trait, asked)
	if err != nil {
		return nil, err
	}
	m := &matchmaker{catalog: c, random: rand.New(rand.NewPCG(1, 1))}
	m.findFighters(ctx)
	candidates, err := m.candidates(ctx, trait, on)
	if err != nil {
		return nil, err
	}
	p := &tryPlan{isGivenByRules: c.appliedTraits()[trait]}
	p.notes, err = c.chooseHolders(ctx, builds, candidates)
	if err != nil {
		return nil, err
	}

	// Each build meets each kind of bout, once by the rules' tactics and once improvised.
	round := 2 * boutKinds * len(builds)
	for i := range (fewestBouts + round - 1) / round * round {
		b := m.bout(i, builds[i%len(builds)], i/len(builds)%boutKinds)
		b.isImprovised = i/len(builds)/boutKinds%2 == 1
		p.bouts = append(p.bouts, b)
	}
	p.rules, err = engine.WithLayer(ctx, c.rules, m.declarations)
	if err != nil {
		return nil, diag.All(err)[0]
	}
	p.findParts(asked.trait)
	return p, nil
}

// findParts looks the trait up again, since the layer of bouts may have bound the rules afresh.
func (p *tryPlan) findParts(declared runtime.Declaration) {
	c := &catalog{bound: engine.Bound(p.rules)}
	p.trait, _ = c.find(declared).(*model.Trait)
	p.parts = append([]*model.Trait{p.trait}, p.trait.Facets...)
	p.actions = map[*model.Trait][]*model.Action{}
	p.isPassedOn = map[*model.Trait]bool{}
	add := func(trait *model.Trait, isPassedOn bool) {
		if !slices.Contains(p.parts, trait) {
			p.parts = append(p.parts, trait)
			p.isPassedOn[trait] = isPassedOn
		}
	}
	for i := 0; i < len(p.parts); i++ {
		part := p.parts[i]
		p.actions[part] = c.actionsOf(part)
		for _, grant := range part.Entries {
			add(grant.Trait, p.isPassedOn[part])
		}
		for _, applied := range appliedBy(part.Rules, p.actions[part]) {
			if !c.bound.Program.IsBuiltInText(applied.Pos) {
				add(applied, true)
			}
		}
	}
	for _, noun := range c.bound.Nouns {
		for _, rule := range noun.Rules {
			if !c.bound.Program.IsBuiltInText(rule.Pos) && (namesTrait(rule.When, p.trait) || namesTrait(rule.Body, p.trait)) {
				p.unitRules = append(p.unitRules, rule)
			}
		}
	}
}

// namesTrait reports whether a routine, which may be nil, names a trait.
func namesTrait(routine *model.Routine, trait *model.Trait) bool {
	isNamed := false
	if routine != nil {
		routine.Body.Walk(func(n *model.Node) { isNamed = isNamed || n.Value == trait.Value })
	}
	return isNamed
}

// A matchmaker declares the sheets and scenes of bouts.
type matchmaker struct {
	*catalog
	random       *rand.Rand
	fighters     []runtime.Sheet // main characters, cheapest first
	mobs         []runtime.Sheet // of other nouns
	declarations []lang.Item
}

func (m *matchmaker) findFighters(ctx context.Context) {
	m.fighters = slices.DeleteFunc(slices.Clone(m.cast), func(sheet runtime.Sheet) bool { return sheet.Stats == nil })
	if len(m.fighters) == 0 {
		m.fighters = []runtime.Sheet{m.blank}
	}
	slices.SortStableFunc(m.fighters, func(x, y runtime.Sheet) int { return cmp.Compare(spent(x), spent(y)) })

	// A noun may be for doors or teams, so its units count only if they are seen to fight.
	const sampled, pilotFights = 3, 8
	for _, noun := range m.bound.Nouns {
		sheets := slices.DeleteFunc(slices.Clone(m.bound.Sheets), func(sheet *model.Sheet) bool {
			return sheet.Of != noun || noun.Name() == m.blank.Noun || sheet.Hidden
		})
		for _, sheet := range evenlySpaced(sheets, sampled) {
			pilot, err := m.game.SimulateSides(ctx, []string{sheet.Name(), blankName}, runtime.Trials{Count: pilotFights, Workers: 1})
			dealsDamage := func(u runtime.UnitRecord) bool { return u.Name != blankName && u.Dealt > 0 }
			if err == nil && slices.ContainsFunc(pilot.Units, dealsDamage) {
				m.mobs = append(m.mobs, runtime.Sheet{Name: sheet.Name(), Noun: sheet.Noun})
			}
		}
	}
}

// candidates returns the sheets that are named, or else some main characters, if possible those who lack the trait.
func (m *matchmaker) candidates(ctx context.Context, trait *model.Trait, on []string) ([]runtime.Sheet, error) {
	var named []runtime.Sheet
	for _, name := range on {
		sheet, err := m.game.Sheet(ctx, name)
		if err != nil {
			return nil, err
		}
		named = append(named, sheet)
	}
	if len(named) > 0 {
		return named, nil
	}
	const most = 16
	lacking := slices.DeleteFunc(slices.Clone(m.fighters), func(sheet runtime.Sheet) bool { return holdsTrait(sheet, trait) })
	if len(lacking) == 0 {
		lacking = m.fighters
	}
	others, err := m.otherHolders(ctx, trait)
	return slices.Concat(evenlySpaced(lacking, most), others), err
}

// otherHolders returns sample units of each other fighting noun that a sheet gives the trait to. It may be meant only for those.
func (m *matchmaker) otherHolders(ctx context.Context, trait *model.Trait) (holders []runtime.Sheet, err error) {
	isOfTrait := func(entry *model.Entry) bool { return entry.Trait == trait }
	for _, mob := range m.mobs {
		isHolderOfNoun := func(sheet *model.Sheet) bool {
			return sheet.Of.Name() == mob.Noun && slices.ContainsFunc(sheet.Entries, isOfTrait)
		}
		if !slices.ContainsFunc(m.bound.Sheets, isHolderOfNoun) {
			continue
		}
		sheet, err := m.game.Sheet(ctx, mob.Name)
		if err != nil {
			return nil, err
		}
		if !holdsTrait(sheet, trait) {
			holders = append(holders, sheet)
		}
	}
	return holders, nil
}

// A side is some units, as code and in words.
type side struct {
	units []lang.Expr
	names []string
}

// add puts a fresh unit of a sheet on the side.
func (s *side) add(sheet, name string) {
	called := lang.Named{Name: nameNode("name"), Value: expressionOf(value.Text(name))}
	s.units = append(s.units, &lang.Call{Callee: nameNode(sheet), Named: []lang.Named{called}})
	s.names = append(s.names, name)
}

// The names of the two sides.
const (
	testedSide = "tested"
	otherSide  = "others"
)

func (m *matchmaker) bout(number int, taken *build, kind int) *bout {
	b := &bout{build: taken, scene: fmt.Sprintf("Tryout Scene No%d", number)}
	var tested, others side
	var cast []string
	addHolder := func(to *side, role string) {
		base := taken.holders[m.random.IntN(len(taken.holders))]
		sheet := sheetWith(fmt.Sprintf("Tryout %s No%d", role, number), base)
		if !taken.isApplied {
			sheet.Body = []lang.Item{taken.item()}
		}
		m.declarations = append(m.declarations, sheet)
		name := role + " " + base.Name
		to.add(sheet.Name.Text, name)
		b.holders = append(b.holders, name)
		b.sheets = append(b.sheets, sheet.Name.Text)
		cast = append(cast, base.Name)
	}
	// addOther adds a sheet's named unit or, if that is in the bout already, a copy.
	addOther := func(to *side, sheet runtime.Sheet) {
		if slices.Contains(slices.Concat(tested.names, others.names), sheet.Name) {
			to.add(sheet.Name, fmt.Sprintf("%s %d", sheet.Name, len(tested.names)+len(others.names)))
			return
		}
		to.units = append(to.units, &lang.Field{Owner: nameNode(sheet.Noun), Name: nameNode(sheet.Name)})
		to.names = append(to.names, sheet.Name)
		cast = append(cast, sheet.Name)
	}

	addHolder(&tested, "Test")
	switch {
	case kind == duelBout:
		addOther(&others, m.someone(cast))
	case kind == teamBout:
		addOther(&tested, m.someone(cast))
		addOther(&others, m.someone(cast))
		addOther(&others, m.someone(cast))
	case kind == mirrorBout:
		addHolder(&others, "Rival")
	case len(m.mobs) > 0:
		addOther(&others, m.mobs[m.random.IntN(len(m.mobs))])
	default:
		for range 3 {
			addOther(&others, m.fighters[0])
		}
	}
	b.title = fmt.Sprintf("%s vs %s, with %s", strings.Join(tested.names, ", "), strings.Join(others.names, ", "), taken.title)

	body := []lang.Item{
		&lang.Value{Keyword: "side", Name: nameNode(testedSide), Value: &lang.List{Items: tested.units}},
		&lang.Value{Keyword: "side", Name: nameNode(otherSide), Value: &lang.List{Items: others.units}},
	}
	if taken.isApplied {
		body = append(body, applying(taken.entry, kind == mirrorBout || kind == mobBout))
	}
	m.declarations = append(m.declarations, &lang.Decl{Noun: nameNode("scene"), Name: nameNode(b.scene), Body: body})
	return b
}

// someone returns a main character at random: one who is not among some names, if there is one.
func (m *matchmaker) someone(taken []string) runtime.Sheet {
	free := slices.DeleteFunc(slices.Clone(m.fighters), func(sheet runtime.Sheet) bool { return slices.Contains(taken, sheet.Name) })
	if len(free) == 0 {
		free = m.fighters
	}
	return free[m.random.IntN(len(free))]
}

// applying returns a scene's handler that has the first foe give an entry for a few rounds, so that it is seen to end too.
func applying(e entry, isMutual bool) lang.Item {
	const rounds = 2
	firstOf := func(side string) lang.Expr {
		return &lang.Index{Owner: nameNode(side), Key: expressionOf(value.Int(1))}
	}
	give := func(to, from string) lang.Item {
		call := &lang.Call{
			Callee: nameNode("apply"),
			Args:   []lang.Expr{firstOf(to), &lang.Field{Owner: nameNode(e.trait.Noun), Name: nameNode(e.trait.Name())}},
			Named: []lang.Named{
				{Name: nameNode("source"), Value: firstOf(from)},
				{Name: nameNode("rounds"), Value: expressionOf(value.Int(rounds))},
				{Name: nameNode("level"), Value: expressionOf(e.level)},
			},
		}
		for _, choice := range e.choices {
			if option, isOption := choice.(*lang.Value); isOption {
				call.Named = append(call.Named, lang.Named{Name: option.Name, Value: option.Value})
			}
		}
		return &lang.Eval{Expr: call}
	}
	round := &lang.Field{Owner: nameNode("game"), Name: nameNode("round")}
	isFirstRound := &lang.Binary{Op: "==", Left: round, Right: expressionOf(value.Int(1))}
	gifts := []lang.Item{give(testedSide, otherSide)}
	if isMutual {
		gifts = append(gifts, give(otherSide, testedSide))
	}
	return &lang.Hook{Keyword: "on", Target: nameNode("round_start"), When: isFirstRound, Body: gifts}
}
