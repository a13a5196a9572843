package runtime_test

import (
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

// sheets records every named unit: first what each has spent, and then its whole sheet.
func (r *recording) sheets() {
	g := r.rules.NewGame(runtime.Options{})
	units, _ := must(g.Eval(r.Context(), "units()"))(r).Value.AsList()
	var sheets []runtime.Sheet
	r.begin(len(units), "prices")
	for _, unit := range units {
		sheet := must(g.Sheet(r.Context(), unit.String()))(r)
		r.printf("%s %s: spent %s, %d problems", sheet.Noun, sheet.Name, sheet.Spent.Quoted(), len(sheet.Problems))
		sheets = append(sheets, sheet)
	}
	r.begin(12, "sheets")
	for _, sheet := range sheets {
		r.printf("%s", sheet.Name)
		for _, s := range sheet.Stats {
			r.printf("  %s %s = %s, base %s, full %s, cost %s",
				s.Kind, s.Name, s.Value.Quoted(), s.Base.Quoted(), s.Full.Quoted(), s.Cost.Quoted())
		}
		r.entries(sheet.Entries, "  ")
		for _, problem := range sheet.Problems {
			r.printf("  problem: %s", problem.Message)
		}
	}
}

func (r *recording) entries(entries []runtime.Entry, indent string) {
	for _, e := range entries {
		r.printf("%s%s %s %s %q, cost %s, price %s, granted %t, applied %t, off %t",
			indent, e.Noun, e.Name, e.Level.Quoted(), e.Label, e.Cost.Quoted(), e.Price.Quoted(), e.Granted, e.Applied, e.Off)
		for _, option := range e.Options {
			r.printf("%s  %s = %s", indent, option.Name, option.Value.Quoted())
		}
		r.entries(e.Inside, indent+"  ")
	}
}

func (r *recording) odds(question string) {
	r.begin(12, "odds of %s", question)
	odds := must(r.rules.NewGame(runtime.Options{}).ExactOdds(r.Context(), question))(r)
	for _, outcome := range odds.Outcomes {
		r.printf("%s: %s", outcome.Value.Quoted(), outcome.Exact.RatString())
	}
}

// trace records every field of each happening. Places have no line, so that a comment in the rules changes no golden.
func (r *recording) trace(trace runtime.Trace, indent string) {
	for _, h := range trace {
		line := fmt.Sprintf("%s%s %s = %s", indent, h.Kind, h.Label, h.Value.Quoted())
		if h.Detail != "" {
			line += " | " + h.Detail
		}
		if h.Hidden {
			line += " (hidden)"
		}
		if h.Pos.Known() {
			place := h.Pos.FileLine()
			line += " @" + path.Base(strings.ReplaceAll(place[:strings.LastIndex(place, ":")], `\`, "/"))
		}
		r.printf("%s", line)
		r.trace(h.Inside, indent+"  ")
	}
}

// start begins a fight, and records its trace if the options keep one.
func (r *recording) start(fight goldenFight, options runtime.Options) *runtime.Game {
	g := r.rules.NewGame(options)
	r.trace(must(g.Begin(r.Context(), fight.scene))(r).Trace, "")
	if fight.opening != "" {
		r.trace(must(g.Eval(r.Context(), fight.opening))(r).Trace, "")
	}
	return g
}

func (r *recording) status(g *runtime.Game) *runtime.Status { return must(g.Status(r.Context()))(r) }

func (r *recording) tracedFight(fight goldenFight, seed uint64) {
	r.begin(16, "trace of %s, seed %d", fight.scene, seed)
	g := r.start(fight, runtime.Options{Seed: seed, Trace: true})
	for !r.status(g).Over {
		r.trace(must(g.Advance(r.Context()))(r).Trace, "")
	}
	r.printf("%s", statusText(r.status(g)))
}

// savedFight records a save after each of the first steps of an untraced fight, and how the fight ends from the last save.
func (r *recording) savedFight(fight goldenFight) {
	const steps = 12
	r.begin(2, "saves of %s", fight.scene)
	g := r.start(fight, runtime.Options{Seed: 3})
	var saves [][]byte
	for len(saves) < steps && !r.status(g).Over {
		saves = append(saves, must(g.Save(r.Context()))(r))
		must(g.Advance(r.Context()))(r)
	}
	restored := r.rules.NewGame(runtime.Options{})
	if err := restored.Restore(r.Context(), saves[len(saves)-1]); err != nil {
		r.Fatal(rendered(err))
	}
	r.printf("%d saves, and from the last: %s", len(saves), eval(r, restored, "fight()"))
	r.printf("%s", unitsText(r.status(restored).Units))
	for _, save := range saves {
		// The rest of a save is digests of the rules' text.
		var file struct {
			Game struct{ Chance, State json.RawMessage }
		}
		if err := json.Unmarshal(save, &file); err != nil {
			r.Fatal(err)
		}
		r.printf("%s", must(json.MarshalIndent(file.Game, "", " "))(r))
	}
}

// moves records the legal moves of a fight's first turns, with forecasts for a few, spread through each list.
func (r *recording) moves(fight goldenFight) {
	const turns, forecasts = 3, 3
	r.begin(12, "moves in %s", fight.scene)
	g := r.start(fight, runtime.Options{Seed: 4})
	for taken := 0; taken < turns && !r.status(g).Over; must(g.Advance(r.Context()))(r) {
		if r.status(g).Next == "" {
			continue
		}
		taken++
		r.printf("%s", r.status(g).Next)
		must(g.StartTurn(r.Context()))(r)
		moves := must(g.Moves(r.Context()))(r)
		for i, move := range moves {
			r.printf("  %s at %q via %q", move.Action, move.Target, move.Via)
			if i%(1+len(moves)/forecasts) == 0 {
				r.forecast(g, move)
			}
		}
		must(g.AutoPlay(r.Context()))(r)
	}
}

func (r *recording) forecast(g *runtime.Game, move runtime.Move) {
	forecast, err := g.Forecast(r.Context(), move)
	if err != nil {
		r.printf("    no forecast: %s", diag.All(err)[0].Code)
		return
	}
	r.printf("    takes out %.8f", forecast.TakesOut)
	for _, change := range forecast.Changes {
		r.printf("    %s.%s: chance %.8f, mean %.8f", change.Unit, change.Track, change.Chance, change.Mean)
	}
}

func (r *recording) simulation(fight goldenFight) {
	const count = 60 // enough for the code that runs often to be specialised
	r.begin(16, "%d fights of %s", count, fight.scene)
	g := r.rules.NewGame(runtime.Options{})
	simulation := must(g.Simulate(r.Context(), fight.scene, runtime.Trials{Count: count, Seed: 5, Workers: 1}))(r)
	for _, side := range simulation.Sides {
		r.printf("%s wins %d", side.Name, side.Wins.Count)
	}
	r.printf("%d draws, rounds %v", simulation.Draws.Count, simulation.Rounds)
	for _, unit := range simulation.Units {
		r.printf("%s: dealt %.4f, taken %.4f, out %d of %d", unit.Name, unit.Dealt, unit.Taken, unit.Out.Count, unit.Out.Of)
	}
}

// statusText prints how a fight stands, without what the rules only show of it.
func statusText(s *runtime.Status) string {
	return fmt.Sprintf("{Scene:%s Round:%d Over:%t Winner:%s Order:%v Taken:%d Turn:%s Next:%s Units:%s}",
		s.Scene, s.Round, s.Over, s.Winner, s.Order, s.Taken, s.Turn, s.Next, unitsText(s.Units))
}

func unitsText(units []runtime.UnitStatus) string {
	var texts []string
	for _, u := range units {
		text := fmt.Sprintf("Name:%s Side:%s Out:%t Away:%t", u.Name, u.Side, u.Out, u.Away)
		if u.Waiting {
			text += " Waiting:true"
		}
		texts = append(texts, fmt.Sprintf("{%s Tracks:%+v Applied:%v}", text, u.Tracks, u.Applied))
	}
	return fmt.Sprint(texts)
}
