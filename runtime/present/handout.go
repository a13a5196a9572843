package present

import (
	"fmt"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// A handout is a scene as plain texts, which each format must escape.
type handout struct {
	Name, Kind, About string
	Values            string
	Sides             []side
	Sheets            []page
}

type side struct {
	Name  string
	Terms []string
	Units []entrant
}

type entrant struct {
	Name, Start string
	Tracks      []track
}

func handoutOf(scene runtime.Handout, game string) handout {
	h := handout{Name: scene.Name, Kind: joinNonEmpty(" · ", "Scene", game), About: scene.About}
	h.Values = joinNonEmpty(", ", FieldsText(scene.Values), FieldsText(scene.Opening.Values))
	places := map[string]int{}
	sideNamed := func(name string) *side {
		if _, isKnown := places[name]; !isKnown {
			places[name] = len(h.Sides)
			h.Sides = append(h.Sides, side{Name: name})
		}
		return &h.Sides[places[name]]
	}
	for _, unit := range scene.Opening.Units {
		on := sideNamed(unit.Side)
		on.Units = append(on.Units, entrantOf(unit))
	}
	for _, terms := range scene.Opening.Terms {
		if terms.Joins == "" {
			on := sideNamed(terms.Side)
			on.Terms = append(on.Terms, TermsText(terms, true))
		} else {
			on := sideNamed(terms.Joins)
			on.Terms = append(on.Terms, title(terms.Side)+": "+TermsText(terms, true))
		}
	}
	for _, sheet := range scene.Sheets {
		p := pageOf(sheet, "")
		p.Tracks = nil // each unit has its own, with its side
		h.Sheets = append(h.Sheets, p)
	}
	return h
}

func entrantOf(unit runtime.UnitStatus) entrant {
	e := entrant{Name: unit.Name, Start: FieldsText(unit.Values)}
	if unit.Waiting {
		e.Start = "arrives later"
	}
	for _, t := range unit.Tracks {
		if t.Full != 0 || t.Left != 0 {
			e.Tracks = append(e.Tracks, trackOf(runtime.Stat{Name: t.Name, Value: value.Int(t.Left), Full: value.Int(t.Full)}))
		}
	}
	return e
}

// FieldsText gives each value after its name. The name is enough for one that is true.
func FieldsText(fields []runtime.Field) string {
	var parts []string
	for _, field := range fields {
		if field.Value == value.Bool(true) {
			parts = append(parts, Words(field.Name))
		} else {
			parts = append(parts, Words(field.Name)+" "+PlainText(field.Value))
		}
	}
	return strings.Join(parts, ", ")
}

// TermsText says in sentences what a scene has a side do. Its conditions are rule text, so only withConditions quotes them.
func TermsText(terms runtime.Terms, withConditions bool) string {
	sentences := []string{terms.About}
	addf := func(applies bool, format string, args ...any) {
		if applies {
			sentences = append(sentences, fmt.Sprintf(format, args...))
		}
	}
	addf(terms.Bystanders, "Bystanders.")
	addf(terms.HoldsOut > 0, "They win by holding out to the end of round %d.", terms.HoldsOut)
	addf(terms.ArrivesIn > 0, "They arrive in round %d.", terms.ArrivesIn)
	if withConditions {
		addf(terms.WinsWhen != "", "They win when: %s.", terms.WinsWhen)
		addf(terms.StaysWhile == "true", "They cannot be beaten.")
		addf(terms.StaysWhile != "" && terms.StaysWhile != "true", "They cannot be beaten while: %s.", terms.StaysWhile)
		addf(terms.ArrivesWhen != "", "They arrive when: %s.", terms.ArrivesWhen)
	} else if terms.About == "" {
		addf(terms.WinsWhen != "", "They have an objective.")
		addf(terms.ArrivesWhen != "", "They may arrive.")
	}
	return joinNonEmpty(" ", sentences...)
}

// HandoutMarkdown returns a scene as one page of Markdown: its sides with their tracks, and then their sheets.
func HandoutMarkdown(scene runtime.Handout, game string) string {
	h := handoutOf(scene, game)
	out := new(markdown)
	out.heading("#", h.Name, h.Kind, h.About)
	if h.Values != "" {
		out.linef("\n%s", escapeMarkdownBlock(title(h.Values)))
	}
	for _, s := range h.Sides {
		out.linef("\n## %s", escapeMarkdown(title(s.Name)))
		for _, terms := range s.Terms {
			out.linef("\n%s", escapeMarkdownBlock(terms))
		}
		out.roster(s.Units)
	}
	for _, p := range h.Sheets {
		out.linef("\n---\n")
		out.page(p, "##")
	}
	return out.String()
}

func (m *markdown) roster(units []entrant) {
	if len(units) > 0 {
		m.linef("\n| Unit | Start | Tracks |\n|---|---|---|")
	}
	for _, unit := range units {
		var tracks []string
		for _, t := range unit.Tracks {
			tracks = append(tracks, fmt.Sprintf("%s %d %s", t.Name, t.Left, strings.TrimSpace(boxesOf(t))))
		}
		m.row(unit.Name, unit.Start, strings.Join(tracks, "; "))
	}
}

// HandoutHTML is [HandoutMarkdown] as a printable page that needs no other file. The scene's texts are escaped.
func HandoutHTML(scene runtime.Handout, game string) (string, error) {
	return fillTemplate("handout", handoutOf(scene, game))
}
