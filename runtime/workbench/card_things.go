package workbench

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/phrase"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/stdlib/table"
)

func (w *cardWriter) table(table *model.Table) {
	section := CardSection{Columns: []string{table.KeyHeading.Text}}
	for _, heading := range table.Headings {
		section.Columns = append(section.Columns, heading.Text)
	}
	for _, row := range table.Rows {
		cells := []string{row.Key.Text}
		for _, cell := range row.Cells {
			cells = append(cells, cell.Text)
		}
		section.Rows = append(section.Rows, cells)
	}
	w.add(section)

	uses := CardSection{Heading: "To use it"}
	if table.Unrollable == nil {
		uses.Rows = append(uses.Rows, []string{"roll(" + w.word + ")", "takes a row " + howRolled(table.Roll)})
	}
	if len(table.Rows) > 0 && !table.Weighted {
		key := table.Rows[len(table.Rows)/2].Key
		example := value.Text(key.Text).Quoted()
		if !key.Word {
			example = fmt.Sprint(min(max(key.Low, 0), key.High))
		}
		uses.Rows = append(uses.Rows, []string{w.word + "[" + example + "]", "looks up a row"})
	}
	w.add(uses)
}

// howRolled lets a GM see that a file's table was read as meant.
func howRolled(roll table.Roll) string {
	if roll.Weights != nil {
		return "at random, by its weight"
	}
	terms := make([]string, len(roll.Terms))
	for i, term := range roll.Terms {
		terms[i] = term.String()
	}
	sum := strings.Join(terms, "+")
	if roll.Plus != 0 {
		sum += fmt.Sprintf("%+d", roll.Plus)
	}
	return "at random, with " + sum
}

func (w *cardWriter) global(ctx context.Context, global *model.Global) {
	var speaker phrase.Speaker
	if global.Noun != "setting" {
		first := "none"
		if global.Default != nil {
			first = speaker.Value(global.Default.Body)
		}
		sentences := []string{"A value of the whole game, which changes in play.", sentenceOn("it starts as ", first)}
		if global.Reset != nil {
			sentences = append(sentences, sentenceOn("it is put back ", phrase.Event(global.Reset.ID, "anyone")))
		}
		w.say("", append(sentences, bounds(speaker, &global.Spec)...)...)
		w.say("To read it", "game."+w.word)
		return
	}
	var now value.Value
	var allowed []value.Value
	_ = engine.Look(ctx, w.game, func(r *resolve.Resolver) { // loading has worked both out already
		now = r.Stats.Setting(global)
		allowed, _ = r.Steady(global.Allowed, nil, nil).AsList()
	})
	w.say("", "It is "+phrase.Constant(now)+".", sentenceOn("it may be ", phrase.Choices(allowed)))
	example := codeOf(now)
	if now.Kind() == value.KindBool {
		allowed = []value.Value{value.Bool(true), value.Bool(false)}
	}
	if other := slices.IndexFunc(allowed, func(v value.Value) bool { return !value.Equal(v, now) }); other >= 0 {
		example = codeOf(allowed[other])
	}
	w.say("To change it, write in your house rules", "patch setting "+w.word+" = "+example)
}

func (w *cardWriter) noun(noun *model.Noun) {
	var sheets []string
	for _, sheet := range w.bound.Sheets {
		if sheet.Of.Is(noun) && sheet.Name() != blankName && !sheet.Hidden {
			sheets = append(sheets, sheet.Name())
		}
	}
	w.say("", "A kind of unit.", sentenceOn("these rules have ", phrase.Some(sheets, 2*mostNames)))
	names := map[model.SpecKind][]string{}
	for _, stat := range noun.Stats {
		if spec := noun.Specs[stat.ID]; !spec.Hidden && stat != w.bound.Out {
			names[spec.Kind] = append(names[spec.Kind], stat.Name())
		}
	}
	w.say("Stats", strings.Join(names[model.Option], ", "))
	w.say("Tracks", strings.Join(names[model.Track], ", "))
	w.say("States", strings.Join(names[model.State], ", "))
	w.say("To make your own", noun.Name()+" Your Name { }")
}

func (w *cardWriter) sheet(ctx context.Context, bound *model.Sheet) {
	sheet, err := w.game.Sheet(ctx, bound.Name())
	if err != nil {
		w.say("", "Its sheet cannot be worked out: "+err.Error())
		return
	}
	w.say("", sheet.Note)
	var stats []string
	for _, stat := range sheet.Stats {
		if !stat.Hidden && stat.Kind != "state" && stat.Value.Filled() != "" {
			stats = append(stats, phrase.Words(stat.Name)+" "+phrase.Constant(stat.Value))
		}
	}
	w.say("Stats", strings.Join(stats, ", "))
	traits := CardSection{Heading: "Traits"}
	for _, e := range sheet.Entries {
		traits.Rows = append(traits.Rows, []string{e.Noun, titleOnSheet(e), e.About})
	}
	w.add(traits)
	if spent(sheet) != 0 {
		w.say("Spent", sheet.Spent.String())
	}
}

func titleOnSheet(e runtime.Entry) string {
	title := e.Name
	if e.HasLevels {
		title += " " + e.Level.String()
	}
	if e.Label != "" {
		title += " (" + e.Label + ")"
	}
	return title
}

func (w *cardWriter) scene(scene *model.Scene) {
	speaker := phrase.Speaker{Self: "a unit"}
	sides := CardSection{Heading: "Sides"}
	for _, side := range scene.Sides {
		written := strings.Join(strings.Fields(strings.Trim(side.Units.Body.Source(), "[]")), " ")
		sides.Rows = append(sides.Rows, []string{side.Name.Filled(), cmp.Or(speaker.Value(side.Units.Body), written)})
	}
	w.add(sides)
	var sentences []string
	for _, rule := range scene.Rules {
		sentences = append(sentences, speaker.Rule(rule))
	}
	w.say("What happens in it", sentences...)
}

func (w *cardWriter) deck(deck *model.Deck) {
	jokers := ""
	if deck.Jokers != nil {
		jokers = sentenceOn("jokers: ", phrase.Speaker{}.Value(deck.Jokers.Body))
	}
	w.say("", paragraph("A deck of playing cards.", jokers))
	w.add(CardSection{Heading: "To use it", Rows: [][]string{
		{"draw(" + w.word + ")", "takes a card"},
		{"shuffle(" + w.word + ")", "puts the cards back"},
	}})
}

func (w *cardWriter) event(event *model.Event) {
	moment := phrase.Event(event.ID, theHolder)
	w.say("", "A moment at which rules can act: "+strings.Replace(moment, "when it ", "when a trait ", 1)+".")
	speaker := phrase.Speaker{Self: "a unit"}
	var sentences []string
	for _, rule := range w.bound.Ons[event.ID] {
		sentences = append(sentences, speaker.Rule(rule))
	}
	w.say("What the game does then", sentences...)
	acts := func(rule *model.Rule) bool { return rule.Kind == model.On && rule.Event == event.ID }
	w.say("Traits that act then", phrase.Some(w.traitsWith(acts), 2*mostNames))
	w.say("To act then, write in a trait", "on "+event.Name()+` { say("Now!") }`)
}
