package session

import (
	"context"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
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
		s.version = st.before.version
		st.keepVersion() // nobody would miss a bare roll, and unsaved declarations are tracked apart from play
	}
	st.report(result, code)
	if result.HasValue || len(result.Trace) > 0 {
		s.last = explanationOf(result)
	}
	return nil
}

// report tells what came of some code, once. An action that is told in words has no list of its steps: :why has those.
func (st *Step) report(result runtime.Result, code string) {
	isAction := endsInAction(result, code)
	isWorded := slices.ContainsFunc(present.Summarize(result.Trace), func(line present.Line) bool { return line.Kind == present.Said })
	isPlayed := isAction && st.session.Playing()
	if isAction && (isWorded || isPlayed) {
		result.HasValue = false
	}
	if isPlayed || st.hasToldPart {
		st.narrate(st.narrator.Eval(result.Trace))
		result.Trace = nil
	}
	st.emit(Evaluated{result})
}

// endsInAction reports whether the value of some code is the record of an action that its last line calls.
func endsInAction(result runtime.Result, code string) bool {
	items := itemsOf(code)
	if len(items) == 0 || len(result.Trace) == 0 || result.Value.Kind() != value.KindRecord {
		return false
	}
	last, isExpression := items[len(items)-1].(*lang.Eval)
	if !isExpression {
		return false
	}
	_, isCall := last.Expr.(*lang.Call)
	return isCall && result.Trace[len(result.Trace)-1].Kind == "action"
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
