package workbench

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/present"
)

// How many excerpts a tryout has, and how many fights are searched for each.
const (
	mostExcerpts      = 2
	mostExcerptFights = 12
)

// How many lines an excerpt has up to the moment at which a rule applies, after it, and for what the rule itself does.
const (
	linesBefore = 4
	linesAfter  = 2
	linesInside = 3
)

// excerpts shows the first few rules that applied, each at a different moment. Those that are only in force come last.
func (p *tryPlan) excerpts(ctx context.Context, counts *ruleCounts) []Excerpt {
	excerpts := []Excerpt{}
	ranked := slices.Clone(counts.all)
	slices.SortStableFunc(ranked, func(x, y *ruleCount) int { return min(y.Times, 1) - min(x.Times, 1) })
	for _, count := range ranked {
		if excerpt := p.excerptOf(ctx, count, excerpts); excerpt != nil {
			excerpts = append(excerpts, *excerpt)
		}
		if len(excerpts) == mostExcerpts {
			break
		}
	}
	return excerpts
}

// excerptOf finds a moment, not yet shown, at which a rule changed something or, failing that, at which it applied.
func (p *tryPlan) excerptOf(ctx context.Context, count *ruleCount, shown []Excerpt) *Excerpt {
	var idle *Excerpt
	for _, seed := range count.seeds[:min(len(count.seeds), mostExcerptFights)] {
		b, trace := p.boutOf(seed), slices.Concat(p.play(ctx, seed, nil).steps...)
		first := func(isWanted func(*runtime.Happening) bool) *Excerpt {
			lines := count.atWork(pathTo(nil, trace, func(path []*runtime.Happening) bool {
				return count.isAt(b, path) && isWanted(path[len(path)-1])
			}))
			if len(lines) == 0 || slices.ContainsFunc(shown, func(e Excerpt) bool { return e.Lines[0] == lines[0] }) {
				return nil
			}
			return &Excerpt{seed, b.title, lines}
		}
		if excerpt := first(changesSomething); excerpt != nil {
			return excerpt
		}
		if idle == nil {
			idle = first(func(*runtime.Happening) bool { return true })
		}
	}
	return idle
}

// changesSomething is false for a modifier such as +0, and for a hook that only looked.
func changesSomething(h *runtime.Happening) bool {
	switch h.Kind {
	case "modifier":
		return !slices.Contains([]string{"+0", "×1"}, h.Detail)
	case "hook":
		for inner := range h.Inside.All {
			if slices.Contains([]string{"effect", "note", "news", "say", "step"}, inner.Kind) {
				return true
			}
		}
		return false
	}
	return true
}

// atWork tells the moment at the end of a path: the action that the rule was part of, and then its own part.
func (c *ruleCount) atWork(path []*runtime.Happening) []string {
	if path == nil {
		return nil
	}
	own := path[len(path)-1]
	if own.Kind == "action" {
		whole := narrate(own)
		return whole[:min(len(whole), linesBefore+linesAfter)]
	}
	var lines []string
	if !isStanding(c.rule) {
		lines = around(path)
	}
	if own.Kind == "modifier" && len(path) > 1 {
		changed := path[len(path)-2]
		if c.rule.Change == model.Settle {
			return append(lines, "→ "+own.Label+" sets "+changed.Label+" to "+own.Value.Quoted())
		}
		return append(lines, "→ "+own.String()+", so "+changed.Label+" is "+changed.Value.Quoted())
	}
	untold := slices.DeleteFunc(present.Summarize(own.Inside), func(inner present.Line) bool {
		return slices.ContainsFunc(lines, func(line string) bool { return strings.HasSuffix(line, inner.Text) })
	})
	lines = append(lines, "→ "+own.String())
	for _, line := range untold[:min(len(untold), linesInside)] {
		lines = append(lines, "    "+line.Text)
	}
	return lines
}

// around tells the part of the innermost action on a path that is nearest to the path's end.
func around(path []*runtime.Happening) []string {
	upToIt := path[len(path)-1]
	for i := len(path) - 2; i >= 0; i-- {
		outer := *path[i]
		outer.Inside = append(slices.Clone(outer.Inside[:slices.Index(outer.Inside, path[i+1])]), upToIt)
		upToIt = &outer
		if outer.Kind == "action" {
			whole := narrate(path[i])
			moment := min(len(narrate(upToIt)), len(whole))
			return whole[max(0, moment-linesBefore):min(len(whole), moment+linesAfter)]
		}
	}
	return nil
}

// isAt reports whether a path ends in the rule's applying for a holder, or in a holder's taking the action.
func (c *ruleCount) isAt(b *bout, path []*runtime.Happening) bool {
	// The label of an action is its call, such as attack(Ace, Brick).
	hasHolderAfter := func(h *runtime.Happening, before string) bool {
		return c.isPassedOn || slices.ContainsFunc(b.holders, func(holder string) bool { return strings.Contains(h.Label, before+holder) })
	}
	end := path[len(path)-1]
	if c.action != nil {
		return end.Kind == "action" && strings.HasPrefix(end.Label, c.action.Name()+"(") && hasHolderAfter(end, "(")
	}
	if end.Kind != "modifier" && end.Kind != "hook" || end.Pos != c.Pos || end.Label != c.Owner {
		return false
	}
	// Someone else in the fight may have the trait too.
	for _, h := range slices.Backward(path) {
		switch {
		case h.Kind == "stat" && c.rule.Kind == model.ModifyStat:
			return hasHolderAfter(h, "")
		case h.Kind == "action" && c.rule.Roles == model.AsActor:
			return hasHolderAfter(h, "(")
		case h.Kind == "action" && c.rule.Roles == model.AsTarget:
			return hasHolderAfter(h, ", ")
		}
	}
	return true
}

// pathTo returns the first path that is wanted: a happening in a trace, after the outer ones that it is inside.
func pathTo(outer []*runtime.Happening, trace runtime.Trace, isWanted func([]*runtime.Happening) bool) []*runtime.Happening {
	for _, h := range trace {
		path := append(outer, h)
		if isWanted(path) {
			return path
		}
		if found := pathTo(path, h.Inside, isWanted); found != nil {
			return found
		}
	}
	return nil
}

func narrate(h *runtime.Happening) []string {
	var lines []string
	for _, line := range new(present.Narrator).Step(runtime.Trace{h}) {
		lines = append(lines, strings.Repeat("  ", line.Depth)+line.Text)
	}
	return lines
}
