package internal_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"path/filepath"
	"testing"
)

func inspect(t *testing.T, pattern string, visit func(ast.Node)) {
	t.Helper()
	paths, err := filepath.Glob(pattern)
	if err != nil {
		t.Fatal(err)
	}
	for _, path := range paths {
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, 0)
		if err != nil {
			t.Fatal(err)
		}
		for n := range ast.Preorder(file) {
			visit(n)
		}
	}
}

// Go does not check that a switch covers every constant, so a new op could otherwise fail only when it is first run.
func TestEveryOpIsLoweredOrCompiled(t *testing.T) {
	isHandled := map[string]bool{}
	for _, pattern := range []string{"lower/action.go", "eval/compile.go", "eval/conditions.go", "eval/statements.go"} {
		inspect(t, pattern, func(n ast.Node) {
			clause, ok := n.(*ast.CaseClause)
			if !ok {
				return
			}
			for _, choice := range clause.List {
				if op, ok := choice.(*ast.SelectorExpr); ok {
					isHandled[op.Sel.Name] = true
				}
			}
		})
	}
	ops := 0
	inspect(t, "model/node.go", func(n ast.Node) {
		if constant, ok := n.(*ast.ValueSpec); ok && constant.Names[0].IsExported() {
			ops++
			if name := constant.Names[0].Name; !isHandled[name] {
				t.Errorf("no case handles the op %s", name)
			}
		}
	})
	if ops == 0 {
		t.Error("no ops were found")
	}
}
