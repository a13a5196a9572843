package model

import (
	"go/scanner"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"testing"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/stdlib"
)

// possibleOperators returns every short text in the parser's source, and every sign of one or two characters.
func possibleOperators(t *testing.T) []string {
	const longest, signs = 12, `!$%&*+-./:<=>?@\^|~`
	candidates := []string{"not in"}
	for _, first := range signs {
		candidates = append(candidates, string(first))
		for _, second := range signs {
			candidates = append(candidates, string(first)+string(second))
		}
	}
	files, _ := filepath.Glob("../../../lang/*.go")
	for _, file := range files {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		var s scanner.Scanner
		s.Init(token.NewFileSet().AddFile(file, -1, len(source)), source, nil, 0)
		for _, kind, literal := s.Scan(); kind != token.EOF; _, kind, literal = s.Scan() {
			if kind == token.STRING && len(literal) <= longest {
				text, _ := strconv.Unquote(literal)
				candidates = append(candidates, text, "at "+text)
			}
		}
	}
	slices.Sort(candidates)
	return slices.Compact(candidates)
}

func TestTheParserAndTheTableHaveTheSameOperators(t *testing.T) {
	var isParsed [operatorCount]bool
	note := func(op Operator, spelling string) {
		if op == NoOperator {
			t.Errorf("the parser reads %q, which has no descriptor", spelling)
		}
		isParsed[op] = true
	}
	visit := func(node lang.Node) bool {
		switch node := node.(type) {
		case *lang.Binary:
			note(OperatorSpelled(node.Op), node.Op)
		case *lang.Assign:
			note(AssignmentSpelled(node.Op), node.Op)
		case *lang.Modify:
			note(AssignmentSpelled(node.Op), node.Op)
		case *lang.Unary:
			if !slices.Contains([]string{"not", "+", "-"}, node.Op) {
				t.Errorf("the parser reads %q before a value, which the binder does not know", node.Op)
			}
		}
		return true
	}
	for _, candidate := range possibleOperators(t) {
		for _, start := range []string{"x = a ", "x = ", "a.b ", "modify a.b "} {
			items, _ := lang.Parse(&diag.Source{Text: start + candidate + " c"}, limit.Limits{}.OrDefaults())
			for _, item := range items {
				lang.Inspect(item, visit)
			}
		}
	}
	for op := NoOperator + 1; op < operatorCount; op++ {
		if !isParsed[op] {
			t.Errorf("the parser never reads operator %d, %q", op, op)
		}
	}
}

func TestEachOperatorHasWhatItsKindNeeds(t *testing.T) {
	for op := NoOperator + 1; op < operatorCount; op++ {
		kind := op.Kind()
		applies := kind == Calculates || kind == Replaces || kind == Bounds
		compares := kind == Equates || kind == Orders
		if kind == 0 || applies != (operators[op].apply != nil) || compares != (op.Holds() != [3]bool{}) {
			t.Errorf("the descriptor of %q does not fit its kind", op)
		}
	}
}

func TestOperatorsApply(t *testing.T) {
	for op, want := range map[Operator]string{
		Plus: "9", Minus: "5", Times: "14", DividedBy: "7/2", Modulo: "1", Becomes: "2", NoLessThan: "7", NoMoreThan: "2",
	} {
		if got, err := op.Apply(value.Int(7), value.Int(2)); err != nil || got.String() != want {
			t.Errorf("7 %s 2 is %s, %v; want %s", op, got, err, want)
		}
	}
}

func TestEveryBuiltInIsDescribed(t *testing.T) {
	for _, builtIn := range BuiltIns {
		if builtIn.Name() == "" || builtIn.Topic == "" || builtIn.About == "" || BuiltInNamed(builtIn.Name()) != builtIn {
			t.Errorf("built-in %d, %q, needs a name of its own, a topic and an about", builtIn.ID, builtIn.Signature)
		}
		if len(builtIn.takes) != len(builtIn.Params) {
			t.Errorf("%s has %d kinds of argument", builtIn.Signature, len(builtIn.takes))
		}
	}
	for _, f := range stdlib.Functions() {
		if !slices.ContainsFunc(BuiltIns, func(b *BuiltIn) bool { return b.Signature == f.Signature }) {
			t.Errorf("the table lacks %s of package stdlib", f.Signature)
		}
	}
}

func TestAHostsParameterNamesSayWhatTheyTake(t *testing.T) {
	var got []ArgKind
	for _, param := range NewHosted(stdlib.Function{Signature: "f(who, city, amount?, ends?)"}).Params {
		got = append(got, param.Takes)
	}
	if want := []ArgKind{UnitArg, AnyArg, NumberArg, EventArg}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestEveryPropertyIsDescribed(t *testing.T) {
	for p := NoProperty + 1; p < propertyCount; p++ {
		if !p.Is(OfAnything) || p.String() == "" || propertyNamed[p.String()] != p {
			t.Errorf("property %d, %q, needs a name of its own and an owner", p, p)
		}
	}
}

func TestIndexesAgreeWithTheLinkersNames(t *testing.T) {
	values := []string{
		LevelSpec: "level", LabelSpec: "label", NoteSpec: "note", CostSpec: "cost", PriceSpec: "price",
		StageSpec: "stage", LevelsSpec: "levels", StacksSpec: "stacks", ActiveSpec: "active", AboutSpec: "about",
	}
	if !slices.Equal(values, link.TraitValues) || len(values) != CommonSpecs {
		t.Errorf("a trait's values are %v by index, and %v by name", values, link.TraitValues)
	}
	slots := []string{ViaSlot: "via", StoppedSlot: "stopped", ActorSlot: "actor", TargetSlot: "target"}
	if !slices.Equal(slots, link.ActionSlots) {
		t.Errorf("an action's slots are %v by index, and %v by name", slots, link.ActionSlots)
	}
}
