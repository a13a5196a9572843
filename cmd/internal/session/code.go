package session

import (
	"context"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

// evaluate is the task that runs some code.
func (st *Step) evaluate(ctx context.Context, code string) error {
	s := st.session
	earlier := len(s.game.Declared())
	result, err := st.attempt(ctx, func(ctx context.Context) (runtime.Result, error) { return s.game.Eval(ctx, code) })
	if err != nil {
		return err
	}

	declarations := itemsOf(strings.Join(s.game.Declared()[earlier:], "\n"))
	for _, declaration := range declarations {
		st.emit(Declared{headerOf(declaration)})
	}
	if IsBareRoll(code) || len(declarations) == len(itemsOf(code)) {
		st.keepVersion() // nobody would miss a bare roll, and unsaved declarations are tracked apart from play
	}
	st.emit(Evaluated{result})
	if result.HasValue || len(result.Trace) > 0 {
		s.last = explanationOf(result)
	}
	return nil
}

// itemsOf parses code that the game has accepted.
func itemsOf(code string) []lang.Item {
	items, _ := lang.Parse(&diag.Source{Text: code}, limit.Limits{}.OrDefaults())
	return items
}

func headerOf(declaration lang.Item) string {
	text := declaration.Source()
	if end := strings.IndexAny(text, "{=\n"); end > 0 {
		text = text[:end]
	}
	return strings.TrimSpace(text)
}

// IsBareRoll reports whether code is only dice and arithmetic, and so means the same under any rules.
func IsBareRoll(code string) bool {
	items, faults := lang.Parse(&diag.Source{Text: code}, limit.Limits{}.OrDefaults())
	bare := len(items) > 0 && len(faults) == 0
	for _, item := range items {
		lang.Inspect(item, func(node lang.Node) bool {
			switch node := node.(type) {
			case *lang.Literal:
				bare = bare && node.Value.Kind() != value.KindText // a text may name a unit or a scene
			case *lang.Eval, *lang.Dice, *lang.Binary, *lang.Unary, *lang.List, *lang.Conditional:
			default:
				bare = false
			}
			return bare
		})
	}
	return bare
}
