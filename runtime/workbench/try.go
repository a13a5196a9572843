package workbench

import (
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// TryOptions say how a trait is tried.
type TryOptions struct {
	Seed uint64
	// On names the characters who are given the trait. If it is empty, some of the main characters are.
	On []string
	// Progress, if it is set, is told after each fight how much of the work is done.
	Progress func(done, of int)
}

// A Tryout is what came of giving a trait to sample characters, and having them fight.
type Tryout struct {
	Noun   string `json:"noun"`
	Name   string `json:"name"`
	Fights int    `json:"fights"`
	// Builds are the ways in which it was taken, such as "Weapon 2 { facet Keen }".
	Builds   []string  `json:"builds"`
	Rules    []RuleUse `json:"rules"`
	Examples []Excerpt `json:"examples"`
	// Notes are about what may make the tryout misleading.
	Notes    []string   `json:"notes"`
	Faults   []TryFault `json:"-"`
	Warnings diag.List  `json:"-"`
}

// A RuleUse says how often one modifier, hook or action of a trait came into play.
type RuleUse struct {
	Owner string   `json:"owner"` // the trait, a facet or grant of it, a condition that it applies, or a unit noun
	Rule  string   `json:"rule"`  // its first line
	Pos   diag.Pos `json:"-"`
	// Applied is the number of fights in which it did so, out of the Of in which someone had it.
	Applied int `json:"applied"`
	Of      int `json:"of"`
	// Times is how often in all. It is 0 for a modifier of a stat or a trait's value, which is in force rather than used.
	Times int `json:"times"`
	// Remark says why it never applied, or that it did so only while moves were being weighed.
	Remark string `json:"remark,omitempty"`
}

// An Excerpt is a few lines from a fight, which show a trait at work.
type Excerpt struct {
	Seed  uint64   `json:"seed"`
	Fight string   `json:"fight"`
	Lines []string `json:"lines"`
}

// A TryFault is a fault that stopped some of the fights.
type TryFault struct {
	Fault *diag.Diagnostic
	// Seed is that of the shortest such fight, for [Replay], and Fight says who was in it.
	Seed   uint64
	Fight  string
	Fights int // how many it stopped
}

// The work is counted and not timed, so that one seed gives one result. These come to a second or two.
const (
	mostTryFights = 400
	mostTryEffort = 110_000
	// mostTryRounds ends a fight that is going nowhere.
	mostTryRounds = 12
)

// Try gives a trait to sample characters, at its various levels and with each option and facet, and has them fight duels,
// team fights and mobs. The trait is written as for [Appraise], and may also be a facet.
// A fault in a fight is part of the result, and not an error.
func Try(ctx context.Context, rules *runtime.Ruleset, trait string, options TryOptions) (Tryout, error) {
	p, err := newTryPlan(ctx, rules, trait, options.On)
	if err != nil {
		return Tryout{}, err
	}
	t := &tryRun{plan: p, counts: newRuleCounts(p), faultTurns: map[int]int{}}
	t.Noun, t.Name = p.trait.Noun, p.trait.Name()
	t.Notes = append([]string{}, p.notes...)
	for _, b := range p.bouts {
		if !slices.Contains(t.Builds, b.build.title) {
			t.Builds = append(t.Builds, b.build.title)
		}
	}

	const spacing = 1000 // so that neighbouring seeds share no fights
	first := options.Seed % 1_000_000_000 * spacing
	for t.goesOn() {
		result := t.fight(ctx, first+uint64(t.Fights))
		if ctx.Err() != nil {
			return Tryout{}, ctx.Err()
		}
		if options.Progress != nil {
			options.Progress(min(mostTryEffort, max(t.counts.effort, t.Fights*mostTryEffort/mostTryFights)), mostTryEffort)
		}
		if result.fault != nil && result.fault.Code == diag.Limit {
			t.Notes = append(t.Notes, "The tryout was cut short, since a fight that runs into a limit takes long.")
			break
		}
	}
	if p.isGivenByRules && slices.ContainsFunc(t.Faults, func(f TryFault) bool { return p.boutOf(f.Seed).build.isApplied }) {
		t.Notes = append(t.Notes, "A foe simply gave it. If it counts on what the rule that gives it sets up, try the trait that has that rule.")
	}
	t.Warnings = t.Warnings.Sorted()
	t.Rules = t.counts.uses()
	t.Examples = p.excerpts(ctx, t.counts)
	return t.Tryout, ctx.Err()
}

// A tryRun gathers the results of the fights.
type tryRun struct {
	Tryout
	plan       *tryPlan
	counts     *ruleCounts
	faultTurns map[int]int // how long the fight of each of Faults lasted
}

// goesOn is true until every bout has been fought once, however long that takes, and then while there is no fault to mend.
func (t *tryRun) goesOn() bool {
	hasTime := t.Fights < mostTryFights && t.counts.effort < mostTryEffort
	return t.Fights < len(t.plan.bouts) || hasTime && len(t.Faults) == 0
}

func (t *tryRun) fight(ctx context.Context, seed uint64) boutResult {
	b := t.plan.boutOf(seed)
	t.counts.begin(b, seed)
	result := t.plan.play(ctx, seed, t.counts)
	t.Fights++
	for _, warning := range result.warnings {
		if !slices.ContainsFunc(t.Warnings, func(old *diag.Diagnostic) bool { return isSameFault(old, warning) }) {
			t.Warnings = append(t.Warnings, warning)
		}
	}
	if result.fault == nil {
		return result
	}

	index := slices.IndexFunc(t.Faults, func(old TryFault) bool { return isSameFault(old.Fault, result.fault) })
	if index < 0 {
		index = len(t.Faults)
		t.Faults = append(t.Faults, TryFault{})
	}
	found := &t.Faults[index]
	if found.Fights == 0 || result.turns < t.faultTurns[index] {
		found.Fault, found.Seed, found.Fight = result.fault, seed, b.title
		t.faultTurns[index] = result.turns
	}
	found.Fights++
	return result
}

// isSameFault is true of faults of one kind at one place, whoever they name.
func isSameFault(a, b *diag.Diagnostic) bool {
	return a.Code == b.Code && a.Pos == b.Pos && (a.Pos.Known() || a.Message == b.Message)
}

// A Recording is one fight of a tryout.
type Recording struct {
	Fight string          // who was in it
	Steps []runtime.Trace // the last breaks off at any fault
	// Status is how it stood at the end. It is nil if a fault ended it.
	Status *runtime.Status
	Fault  *diag.Diagnostic
}

// Replay plays one fight of a tryout again. The trait and options.On must be those of the tryout, and options.Seed that of the fight.
func Replay(ctx context.Context, rules *runtime.Ruleset, trait string, options TryOptions) (Recording, error) {
	p, err := newTryPlan(ctx, rules, trait, options.On)
	if err != nil {
		return Recording{}, err
	}
	result := p.play(ctx, options.Seed, nil)
	return Recording{p.boutOf(options.Seed).title, result.steps, result.status, result.fault}, ctx.Err()
}
