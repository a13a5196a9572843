package prompt

import (
	"context"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

// handout is the sheet command for a whole scene.
func (o *sheetOptions) handout(ctx context.Context, s *Session, game *runtime.Game, scene string) error {
	found, err := game.Handout(ctx, scene)
	if err != nil {
		return err
	}
	for _, sheet := range found.Sheets {
		s.warnOfMissingTables(sheet)
	}
	switch {
	case o.json:
		return s.Out.JSON(handoutAsJSON(found))
	case o.markdown:
		return o.deliver(s, present.HandoutMarkdown(found, game.Rules().Title()))
	case o.html:
		page, err := present.HandoutHTML(found, game.Rules().Title())
		if err != nil {
			return err
		}
		return o.deliver(s, page)
	}
	report.Handout(s.Out, found)
	return nil
}

type handoutJSON struct {
	Name   string                 `json:"name"`
	Noun   string                 `json:"noun"`
	Values map[string]value.Value `json:"values"`
	Units  []unitStatusJSON       `json:"units"`
	Sheets []sheetJSON            `json:"sheets"`
}

func handoutAsJSON(found runtime.Handout) handoutJSON {
	shape := handoutJSON{found.Name, "scene", fieldsAsJSON(found.Values), statusAsJSON(found.Opening).Units, []sheetJSON{}}
	for _, sheet := range found.Sheets {
		shape.Sheets = append(shape.Sheets, sheetAsJSON(sheet))
	}
	return shape
}
