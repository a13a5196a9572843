package prompt

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// castMember is one name in a list, perhaps with arguments that have commas of their own.
var castMember = regexp.MustCompile(`("[^"]*"|\(([^()]|\([^()]*\))*\)|[^,])+`)

// castOf returns the units in a list, or all those of a noun, or by default the rules' main characters.
func castOf(ctx context.Context, rules *runtime.Ruleset, list string) (names []string, err error) {
	if members := castMember.FindAllString(list, -1); len(members) > 1 {
		for _, member := range members {
			names = append(names, session.Unquoted(strings.TrimSpace(member)))
		}
		return names, nil
	}
	if list != "" {
		ofNoun, _ := rules.List(list) // anything else is a cast of one
		for _, d := range ofNoun {
			names = append(names, d.Name)
		}
		return names, nil
	}
	sheets, err := workbench.Cast(ctx, rules)
	for _, sheet := range sheets {
		names = append(names, sheet.Name)
	}
	return names, err
}

// asTyped returns a member of a cast as the user would type it in "A vs B". A declared name is written as one word,
// so that a comma or a "vs" in it does not split it.
func asTyped(rules *runtime.Ruleset, member string) string {
	found, err := rules.Lookup(member)
	mightSplit := strings.ContainsAny(member, ",()[]") || rules.IsScene(member)
	if err == nil && found[0].Name == member && mightSplit {
		return found[0].Word
	}
	return member
}

// pairing is like fights, for two members of a cast.
func (r *simulator) pairing(ctx context.Context, game *runtime.Game, first, second string) (runtime.Simulation, error) {
	shown := asTyped(game.Rules(), first) + " vs " + asTyped(game.Rules(), second)
	defer func(all []string) { r.search = all }(r.search)
	r.search = searchersAmong(r.search, first, second)
	result, err := game.SimulateSides(ctx, []string{first, second}, r.trials(shown))
	r.warn(result.Warnings)
	return result, cmp.Or(r.nameSeed(err, "fight", shown), ctx.Err())
}

// league has each pair fight, with each of the two as the first side for half of the trials.
func (r *simulator) league(ctx context.Context, game *runtime.Game, list string) (study.Study, error) {
	names, err := castOf(ctx, game.Rules(), list)
	if err != nil {
		return nil, err
	}
	if len(names) < 2 {
		return nil, Usagef(`a round robin needs at least two units, listed like "A, B, C"`)
	}
	for _, name := range r.search {
		if len(searchersAmong([]string{name}, names...)) == 0 {
			return nil, Usagef("--search takes all, or one of the cast, and %s is neither", name)
		}
	}
	league := study.NewLeague(names)
	r.count = (r.count + 1) / 2
	r.runs = len(names) * (len(names) - 1)
	var finished study.Study
	for a := range names {
		for b := a + 1; b < len(names); b++ {
			home, err := r.pairing(ctx, game, names[a], names[b])
			if err != nil {
				return finished, err
			}
			away, err := r.pairing(ctx, game, names[b], names[a])
			if err != nil {
				return finished, err
			}
			league.Record(a, b, home)
			league.Record(b, a, away)
			finished = league
		}
	}
	return finished, nil
}
