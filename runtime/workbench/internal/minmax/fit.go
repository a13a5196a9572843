package minmax

import (
	"cmp"
	"context"
	"slices"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// A fitting is a draft on its way to being legal, and to spending its points.
type fitting struct {
	draft
	verdict verdict
	// misses counts the proposals in a row that the rules have turned down.
	misses int
	// saves is set for the few that leave their points unspent, since some rules reward that.
	saves bool
}

const (
	mostMisses  = 5
	mostFitting = 200 // proposals for one draft
	savesChance = 0.1
)

// fit gives things up until each draft is legal, and then spends what is left. It drops those that it cannot mend.
// The drafts take their steps together, since the rules check many sheets at once far faster than one by one.
func (s *search) fit(ctx context.Context, drafts []draft) []build {
	var all []*fitting
	var proposals []build
	for _, d := range drafts {
		d.build = d.build.normal()
		all = append(all, &fitting{draft: d, saves: s.happens(savesChance)})
		proposals = append(proposals, d.build)
	}
	for i, v := range s.check(ctx, proposals) {
		all[i].verdict = v
	}
	for range mostFitting {
		open := slices.DeleteFunc(slices.Clone(all), s.isSettled)
		if len(open) == 0 || ctx.Err() != nil {
			break
		}
		proposals = nil
		for _, f := range open {
			proposals = append(proposals, s.proposal(f).normal())
		}
		for i, v := range s.check(ctx, proposals) {
			s.consider(open[i], proposals[i], v)
		}
	}
	var legal []build
	for _, f := range all {
		if f.verdict.isLegal() {
			legal = append(legal, f.build)
		}
	}
	return legal
}

func (s *search) isSettled(f *fitting) bool {
	return f.misses >= mostMisses || f.verdict.isLegal() && (f.saves || f.verdict.points() >= float64(s.Budget))
}

func (s *search) proposal(f *fitting) build {
	if !f.verdict.isLegal() {
		return s.lessened(f.build, f.wanted)
	}
	const raiseChance = 0.7
	b := f.build.spelledOut(s.wares)
	if i := weighted(s, b, raiseWeight); i >= 0 && s.happens(raiseChance) {
		b[i].step++
		return b
	}
	left := float64(s.Budget) - f.verdict.points()
	i := weighted(s, s.wares, func(w *ware) float64 {
		if w.isHeld || w.prices[0] > left {
			return 0
		}
		return w.weight
	})
	if i < 0 {
		return b
	}
	l := s.anyLine(s.wares[i])
	l.step = 0
	return b.with(l)
}

// consider takes a proposal if it keeps a legal build legal, or brings another nearer to that.
func (s *search) consider(f *fitting, proposal build, v verdict) {
	old := f.verdict
	isProgress := v.isLegal() && v.points() > old.points()
	isTaken := v.isLegal()
	if !old.isLegal() {
		isTaken = v.problems < old.problems || v.problems == old.problems && v.points() < old.points()
		isProgress = v.problems < old.problems || isTaken && old.points() > float64(s.Budget)
	}
	if isTaken {
		f.build, f.verdict = proposal, v
	}
	if isProgress {
		f.misses = 0
	} else {
		f.misses++
	}
}

// leastLegal returns a build with just what the rules insist on, such as a class or a role.
func (s *search) leastLegal(ctx context.Context) (build, error) {
	var b build
	v := s.start
	for !v.isLegal() {
		var proposals []build
		for _, w := range slices.Concat(s.wares, s.free) {
			for step := range w.steps {
				proposals = append(proposals, b.with(plainLine(w, step)).normal())
			}
		}
		before := v
		for i, tried := range s.check(ctx, proposals) {
			isBetter := cmp.Or(cmp.Compare(tried.problems, v.problems), cmp.Compare(tried.points(), v.points())) < 0
			if isBetter && tried.problems < before.problems {
				b, v = proposals[i], tried
			}
		}
		if v.problems == before.problems {
			return b, diag.New(diag.Pos{}, diag.Problem, "found no legal %s to start from: %s", s.Noun, v.firstProblem).
				WithFix("write a sheet that has no problems, and name it with --from")
		}
	}
	return b, nil
}

// purchasesOf returns what a sheet has bought, as far as the search could have.
func (s *search) purchasesOf(sheet runtime.Sheet) build {
	b := s.linesOf(sheet.Entries, s.wares)
	for _, stat := range sheet.Stats {
		for _, w := range s.wares {
			if step := s.placeOf(stat.Base, w.steps); w.isStat() && w.name == stat.Name && step >= 0 {
				b = append(b, plainLine(w, step))
			}
		}
	}
	return b
}

func (s *search) linesOf(entries []runtime.Entry, wares []*ware) build {
	var b build
	for _, entry := range entries {
		i := slices.IndexFunc(wares, func(w *ware) bool { return w.noun == entry.Noun && w.name == entry.Name })
		if i < 0 || entry.Granted {
			continue
		}
		w := wares[i]
		l := plainLine(w, max(s.placeOf(entry.Level, w.steps), 0))
		for _, given := range entry.Options {
			for j, o := range w.options {
				if chosen := s.placeOf(given.Value, o.choices); o.name == given.Name && chosen >= 0 {
					l.options[j] = chosen
				}
			}
		}
		l.facets = s.linesOf(entry.Inside, w.facets)
		b = append(b, l)
	}
	return b
}
