package workbench

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

// How many excerpts a tryout has, and how many fights are searched for each.
const (
	mostExcerpts      = 2
	mostExcerptFights = 3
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
		for _, seed := range count.seeds[:min(len(count.seeds), mostExcerptFights)] {
			b := p.boutOf(seed)
			lines := count.atWork(b, p.play(ctx, seed, nil).steps)
			isNew := len(lines) > 0 && !slices.ContainsFunc(excerpts, func(e Excerpt) bool { return e.Lines[0] == lines[0] })
			if isNew {
				excerpts = append(excerpts, Excerpt{seed, b.title, lines})
				break
			}
		}
		if len(excerpts) == mostExcerpts {
			break
		}
	}
	return excerpts
}

// atWork tells the first moment of a fight at which a rule applied: the action that it was part of, and then its own part.
func (c *ruleCount) atWork(b *bout, steps []runtime.Trace) []string {
	path := pathTo(slices.Concat(steps...), func(h *runtime.Happening) bool { return c.isAt(b, h) })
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

// isAt reports whether a happening is the rule's applying, or a holder's taking the action.
func (c *ruleCount) isAt(b *bout, h *runtime.Happening) bool {
	if c.action == nil {
		return (h.Kind == "modifier" || h.Kind == "hook") && h.Pos == c.Pos && h.Label == c.Owner
	}
	isByHolder := func(holder string) bool { return strings.HasPrefix(h.Label, c.action.Name()+"("+holder) }
	return h.Kind == "action" && slices.ContainsFunc(b.holders, isByHolder)
}

// pathTo returns the first happening that is wanted, after those that it is inside.
func pathTo(trace runtime.Trace, isWanted func(*runtime.Happening) bool) []*runtime.Happening {
	for _, h := range trace {
		if isWanted(h) {
			return []*runtime.Happening{h}
		}
		if path := pathTo(h.Inside, isWanted); path != nil {
			return append([]*runtime.Happening{h}, path...)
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
