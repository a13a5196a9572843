package luahook

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

// block rewrites statements in a new scope that starts with these locals.
func (r *rewriter) block(block []ast.Stmt, locals ...string) []ast.Stmt {
	outer := len(r.locals)
	r.locals = append(r.locals, locals...)
	rewritten := r.statements(block)
	r.locals = r.locals[:outer]
	return rewritten
}

func (r *rewriter) statements(block []ast.Stmt) []ast.Stmt {
	var rewritten []ast.Stmt
	for _, statement := range block {
		leave, ok := r.descend(statement)
		if name, function := definition(statement); ok && function != nil {
			rewritten = append(rewritten, r.define(statement, name, function)...)
		} else if ok {
			rewritten = append(rewritten, r.statement(statement))
		}
		leave()
	}
	return rewritten
}

func (r *rewriter) statement(statement ast.Stmt) ast.Stmt {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		return r.assign(s.Lhs, s.Rhs)
	case *ast.LocalAssignStmt:
		values := r.exprs(s.Exprs)
		r.locals = append(r.locals, s.Names...)
		return r.declare(s.Names, values...)
	case *ast.FuncDefStmt:
		return r.defineField(s)
	case *ast.FuncCallStmt:
		s.Expr = r.expr(s.Expr)
	case *ast.DoBlockStmt:
		s.Stmts = r.block(s.Stmts)
	case *ast.IfStmt:
		r.branch(s)
	case *ast.ReturnStmt:
		r.returnStmt(s)
	case *ast.BreakStmt:
		if r.loops == 0 {
			r.refuse("break", luaError("this break is not inside a loop"))
		}
	case *ast.WhileStmt, *ast.RepeatStmt, *ast.NumberForStmt, *ast.GenericForStmt:
		return r.loop(s)
	default: // gopher-lua's goto cuts closures off from their locals
		r.refuse("goto", luaError("goto and its labels are not available in Cowl's Lua").WithFix("use if or break"))
	}
	return statement
}

// branch walks a chain of elseifs, which the tree nests, without counting it as nesting.
func (r *rewriter) branch(s *ast.IfStmt) {
	for {
		s.Condition = r.expr(s.Condition)
		s.Then = r.block(s.Then)
		var next *ast.IfStmt
		if len(s.Else) == 1 {
			next, _ = s.Else[0].(*ast.IfStmt)
		}
		if next == nil {
			s.Else = r.block(s.Else)
			return
		}
		s = next
	}
}

func (r *rewriter) returnStmt(s *ast.ReturnStmt) {
	s.Exprs = r.exprs(s.Exprs)
	if r.functions > 1 || len(s.Exprs) == 0 {
		return
	}
	if len(s.Exprs) > 1 {
		r.refuse("return", luaError("Lua can give only one value back to the rules").WithFix("return a list: {a, b}"))
	}
	r.chunk.Returns = true
	s.Exprs = []ast.Expr{single(r.invoke(keepResult, s.Exprs[0]))}
}

func (r *rewriter) loop(statement ast.Stmt) ast.Stmt {
	switch s := statement.(type) {
	case *ast.WhileStmt:
		// The compiler misdirects a jump back to another jump, so no loop may start with one.
		// Reading a global that nothing sets is an instruction that it cannot leave out.
		always := placed(r, &ast.UnaryNotOpExpr{Expr: r.ident("$unset")})
		s.Condition = placed(r, &ast.LogicalOpExpr{Operator: "and", Lhs: always, Rhs: r.expr(s.Condition)})
		s.Stmts = r.loopBody(false, func() []ast.Stmt { return r.block(s.Stmts) })
	case *ast.RepeatStmt:
		s.Stmts = r.loopBody(true, func() []ast.Stmt {
			outer := len(r.locals)
			body := r.statements(s.Stmts)
			s.Condition = r.expr(s.Condition) // it sees the body's locals
			r.locals = r.locals[:outer]
			return body
		})
	case *ast.NumberForStmt:
		s.Init = r.loopBound(s.Init)
		s.Limit = r.loopBound(s.Limit)
		if s.Step != nil {
			s.Step = r.invoke(loopStep, r.expr(s.Step))
		}
		s.Stmts = r.loopBody(false, func() []ast.Stmt { return r.block(s.Stmts, s.Name) })
	case *ast.GenericForStmt:
		// Given fewer than three values, the compiler would leave stale ones in the loop's registers.
		setup := r.declare([]string{"$next", "$over", "$from"}, r.exprs(s.Exprs)...)
		s.Exprs = []ast.Expr{r.invoke(checkIterator, r.ident("$next")), r.ident("$over"), r.ident("$from")}
		s.Stmts = r.loopBody(true, func() []ast.Stmt { return r.block(s.Stmts, s.Names...) })
		return r.do(setup, s)
	}
	return statement
}

// loopBound rewrites the start or end of a for loop, where gopher-lua takes nothing but a number.
func (r *rewriter) loopBound(e ast.Expr) ast.Expr {
	if isNumeric(e) {
		return r.expr(e)
	}
	return r.invoke(loopNumber, r.expr(e))
}

// loopBody rewrites a loop's body. If the loop jumps straight back to it, it is kept from starting with a jump.
func (r *rewriter) loopBody(jumpedTo bool, rewrite func() []ast.Stmt) []ast.Stmt {
	closures := r.closures
	r.loops++
	body := rewrite()
	r.loops--
	opening := r.declare([]string{"$loop"})
	if r.closures > closures {
		// A break releases captured locals only if one belongs to the loop's own block, so code that never runs captures one.
		capture := placed(r, &ast.FunctionExpr{ParList: &ast.ParList{}, Stmts: []ast.Stmt{r.declare([]string{"$"}, r.ident("$loop"))}})
		never := placed(r, &ast.IfStmt{Condition: r.null(), Then: []ast.Stmt{r.declare([]string{"$"}, capture)}})
		return slices.Insert(body, 0, opening, ast.Stmt(never))
	}
	if jumpedTo {
		return slices.Insert(body, 0, opening)
	}
	return body
}

func (r *rewriter) do(block ...ast.Stmt) ast.Stmt { return placed(r, &ast.DoBlockStmt{Stmts: block}) }

// declare makes locals, and throwaway ones for any spare values.
func (r *rewriter) declare(names []string, values ...ast.Expr) ast.Stmt {
	for len(names) < len(values) {
		names = append(slices.Clip(names), "$")
	}
	return placed(r, &ast.LocalAssignStmt{Names: names, Exprs: values})
}

// define rewrites `function f() end` and `local function f() end`.
func (r *rewriter) define(statement ast.Stmt, name string, function *ast.FunctionExpr) []ast.Stmt {
	var block []ast.Stmt
	if _, isLocal := statement.(*ast.LocalAssignStmt); isLocal {
		r.locals = append(r.locals, name)
		block = append(block, r.declare([]string{name}))
	} else if !r.isLocal(name) {
		r.refuse(name, luaError("a function made here lasts only for this call").WithFix("write local function %s", name))
		r.locals = append(r.locals, name)
	}
	return append(block, r.assign([]ast.Expr{r.ident(name)}, []ast.Expr{function}))
}

// defineField rewrites `function t.f() end` and `function t:f() end`.
func (r *rewriter) defineField(s *ast.FuncDefStmt) ast.Stmt {
	target := s.Name.Func
	if target == nil {
		target = placed(r, &ast.AttrGetExpr{Object: s.Name.Receiver, Key: placed(r, &ast.StringExpr{Value: s.Name.Method})})
		s.Func.ParList.Names = slices.Insert(s.Func.ParList.Names, 0, "self")
	}
	return r.assign([]ast.Expr{target}, []ast.Expr{s.Func})
}

// assign works out every owner, key and value before it stores any. Left to itself, the compiler
// writes to a local while the right side still needs it, so that a, b = b, a loses a.
func (r *rewriter) assign(targets, values []ast.Expr) ast.Stmt {
	if len(targets) == 1 && len(values) == 1 {
		store := r.target(targets[0], func(e ast.Expr) ast.Expr { return e })
		return store(r.expr(values[0]))
	}
	var block []ast.Stmt
	hold := func(e ast.Expr) ast.Expr {
		name := "$held" + strconv.Itoa(len(block))
		block = append(block, r.declare([]string{name}, e))
		return r.ident(name)
	}
	names := make([]string, len(targets))
	stores := make([]ast.Stmt, len(targets))
	for i, target := range targets {
		names[i] = "$value" + strconv.Itoa(i)
		stores[i] = r.target(target, hold)(r.ident(names[i]))
	}
	block = append(block, r.declare(names, r.exprs(values)...))
	return r.do(append(block, stores...)...)
}

// target rewrites the left side of an assignment, passing its owner and key through hold.
// It returns a function that makes the statement to store a value there.
func (r *rewriter) target(target ast.Expr, hold func(ast.Expr) ast.Expr) func(ast.Expr) ast.Stmt {
	run := func(call ast.Expr) ast.Stmt { return placed(r, &ast.FuncCallStmt{Expr: call}) }
	name := r.freeName(target)
	field, isField := target.(*ast.AttrGetExpr)
	if isField {
		name = r.freeName(field.Object)
	}
	switch {
	case belongsToLua(name):
		r.refuse(name, luaError("%s is one of Lua's own names, and cannot be changed", name).
			WithFix("make a local with another name"))
		return run
	case isField:
		setter := setterOf(spelling(field.Object))
		owner := hold(r.expr(field.Object))
		key := hold(r.key(field.Key))
		return func(v ast.Expr) ast.Stmt { return run(r.invoke(setter, owner, key, v)) }
	case name != "":
		assigner := r.hostName(name, Assign)
		return func(v ast.Expr) ast.Stmt { return run(r.invoke(assigner, v)) }
	}
	return func(v ast.Expr) ast.Stmt { return r.setLocal(target, v) }
}

func (r *rewriter) setLocal(local, v ast.Expr) ast.Stmt {
	switch v.(type) {
	case *ast.LogicalOpExpr, *ast.FuncCallExpr: // the compiler would use the local as scratch space
		return r.do(r.declare([]string{"$"}, v), r.setLocal(local, r.ident("$")))
	}
	return placed(r, &ast.AssignStmt{Lhs: []ast.Expr{local}, Rhs: []ast.Expr{v}})
}
