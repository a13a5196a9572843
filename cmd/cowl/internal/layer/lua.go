package layer

import (
	"slices"
	"strings"

	"github.com/yuin/gopher-lua/ast"
	luaparse "github.com/yuin/gopher-lua/parse"

	"github.com/cowl-lang/cowl/lang"
)

// luaFunctions returns the names that an item defines, if it is a Lua block.
func luaFunctions(item lang.Item) (names []string) {
	eval, ok := item.(*lang.Eval)
	if !ok {
		return nil
	}
	block, ok := eval.Expr.(*lang.Lua)
	if !ok {
		return nil
	}
	statements, _ := luaparse.Parse(strings.NewReader(block.Body), "") // the game has accepted it
	for _, statement := range statements {
		switch statement := statement.(type) {
		case *ast.FuncDefStmt:
			if name, ok := statement.Name.Func.(*ast.IdentExpr); ok {
				names = append(names, name.Value)
			}
		case *ast.LocalAssignStmt: // in a declaration, this can only be "local function"
			names = append(names, statement.Names...)
		}
	}
	slices.Sort(names)
	return names
}
