package workbench

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

// How many excerpts a tryout has, how many fights are searched for each, and how many lines of a fight each may take.
const (
	mostExcerpts      = 2
	mostExcerptFights = 3
	mostExcerptLines  = 6
)

// excerpts shows the first few rules that applied, each at a different moment.
func (p *tryPlan) excerpts(ctx context.Context, counts *ruleCounts) []Excerpt {
	excerpts := []Excerpt{}
	for _, count := range counts.all {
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
	var lines []string
	for _, h := range slices.Backward(path) {
		if h.Kind == "action" && len(lines) == 0 {
			lines = firstLines(new(present.Narrator).Step(runtime.Trace{h}), mostExcerptLines)
		}
	}
	own := path[len(path)-1]
	switch {
	case own.Kind == "modifier" && len(path) > 1:
		changed := path[len(path)-2]
		lines = append(lines, "→ "+changed.Label+" = "+changed.Value.Quoted()+", with "+own.String())
	case own.Kind == "hook":
		lines = append(lines, "→ "+own.String())
		for _, line := range firstLines(present.Summarize(own.Inside), mostExcerptLines/2) {
			lines = append(lines, "    "+line)
		}
	}
	return lines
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

func firstLines(narration present.Narration, most int) []string {
	var lines []string
	for _, line := range narration[:min(len(narration), most)] {
		lines = append(lines, strings.Repeat("  ", line.Depth)+line.Text)
	}
	if len(narration) > most {
		lines = append(lines, "…")
	}
	return lines
}
