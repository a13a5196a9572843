package luahook

import (
	"math"
	"slices"
	"strconv"
	"strings"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/cowl-lang/cowl/lang/diag"
)

func (r *rewriter) exprs(list []ast.Expr) []ast.Expr {
	rewritten := make([]ast.Expr, len(list))
	for i, e := range list {
		rewritten[i] = r.expr(e)
	}
	return rewritten
}

func (r *rewriter) expr(expr ast.Expr) ast.Expr {
	leave, ok := r.descend(expr)
	defer leave()
	if !ok {
		return r.null()
	}
	switch e := expr.(type) {
	case *ast.NumberExpr:
		return r.number(e.Value)
	case *ast.StringExpr:
		return r.text(e.Value)
	case *ast.Comma3Expr:
		return r.refuse("...", noVarargs(diag.Pos{}))
	case *ast.IdentExpr:
		return r.name(e)
	case *ast.AttrGetExpr:
		return r.index(e)
	case *ast.TableExpr:
		return r.table(e)
	case *ast.FuncCallExpr:
		return r.call(e)
	case *ast.FunctionExpr:
		return r.closure(e)
	}
	return r.operator(expr)
}

func (r *rewriter) operator(expr ast.Expr) ast.Expr {
	switch e := expr.(type) {
	case *ast.StringConcatOpExpr:
		return r.concat(e)
	case *ast.UnaryLenOpExpr:
		return r.invoke(lengthOf, r.expr(e.Expr))
	case *ast.RelationalOpExpr:
		native := isPlain(e.Lhs) || isPlain(e.Rhs)
		e.Lhs, e.Rhs = r.expr(e.Lhs), r.expr(e.Rhs)
		if !native {
			return r.invoke(comparisons[e.Operator], e.Lhs, e.Rhs)
		}
	case *ast.LogicalOpExpr:
		e.Lhs, e.Rhs = r.expr(e.Lhs), r.expr(e.Rhs)
	case *ast.ArithmeticOpExpr:
		return r.arithmetic(e)
	case *ast.UnaryMinusOpExpr:
		e.Expr = r.expr(e.Expr)
	case *ast.UnaryNotOpExpr:
		e.Expr = r.expr(e.Expr)
	}
	return expr
}

// arithmetic leaves an operator to gopher-lua, except for a % or ^ whose right side may be a fraction.
func (r *rewriter) arithmetic(e *ast.ArithmeticOpExpr) ast.Expr {
	function := replacedOperators[e.Operator]
	native := function == nil || isWholeLiteral(e.Rhs)
	e.Lhs, e.Rhs = r.expr(e.Lhs), r.expr(e.Rhs)
	if native {
		return e
	}
	return r.invoke(function, e.Lhs, e.Rhs)
}

func isWholeLiteral(e ast.Expr) bool {
	literal, ok := e.(*ast.NumberExpr)
	if !ok {
		return false
	}
	n, ok := parseNumber(literal.Value)
	return ok && isWhole(n)
}

// isNumeric reports whether e is surely a number.
func isNumeric(e ast.Expr) bool {
	switch e.(type) {
	case *ast.NumberExpr, *ast.ArithmeticOpExpr, *ast.UnaryMinusOpExpr, *ast.UnaryLenOpExpr:
		return true
	}
	return false
}

// isPlain reports whether e is surely neither a text nor a thing, so that gopher-lua's own comparison is right for it.
func isPlain(e ast.Expr) bool {
	switch e.(type) {
	case *ast.NilExpr, *ast.TrueExpr, *ast.FalseExpr:
		return true
	}
	return isNumeric(e)
}

// number respells a literal, which the compiler would read as octal after two zeros, and as NaN if faulty.
func (r *rewriter) number(literal string) ast.Expr {
	n, ok := parseNumber(literal)
	if !ok {
		return r.refuse(literal, luaError("%.40s is not a number that Lua can hold", literal))
	}
	if n >= exactBound && !strings.ContainsAny(literal, "eE") {
		return r.refuse(literal, tooLarge())
	}
	if math.IsInf(n, 0) {
		return r.constant(lua.LNumber(n)) // the compiler has no spelling for it
	}
	return placed(r, &ast.NumberExpr{Value: strconv.FormatFloat(n, 'e', -1, 64)})
}

func (r *rewriter) name(e *ast.IdentExpr) ast.Expr {
	name := r.freeName(e)
	switch {
	case name == "":
		return e
	case basics[name] != nil:
		r.chunk.usesPairs = r.chunk.usesPairs || name == "pairs" || name == "next"
		return r.constant(basics[name])
	case libraries[name] != nil:
		// A library is never a value, so no block can get hold of one to change it.
		return r.refuse(name, luaError("%s is one of Lua's libraries, and is used only with a dot and a name", name).
			WithFix("write it like math.floor(x), string.upper(text) or table.insert(list, x)"))
	case leftOut[name] != "" && !everydayWords[name]:
		return r.refuse(name, unavailable(name))
	}
	return r.invoke(r.hostName(name, Read))
}

func (r *rewriter) index(e *ast.AttrGetExpr) ast.Expr {
	library := r.freeName(e.Object)
	key, isConstant := e.Key.(*ast.StringExpr)
	if libraries[library] == nil || !isConstant {
		return r.invoke(getterOf(spelling(e.Object)), r.expr(e.Object), r.key(e.Key))
	}
	member := libraries[library][key.Value]
	if member == nil {
		return r.refuse(key.Value, noMember(library, key.Value))
	}
	r.chunk.Random = r.chunk.Random || library == "math" && key.Value == "random"
	return r.constant(member)
}

// spelling returns e for a message if it is a name or a field, and otherwise "this".
func spelling(e ast.Expr) string {
	switch e := e.(type) {
	case *ast.IdentExpr:
		return e.Value
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			return "the field " + key.Value
		}
	}
	return "this"
}

func (r *rewriter) call(e *ast.FuncCallExpr) ast.Expr {
	if e.Func == nil {
		if _, isText := e.Receiver.(*ast.StringExpr); isText && libraries["string"][e.Method] == nil {
			r.refuse(e.Method, noMember("string", e.Method))
		}
		e.Func = r.constant(methodOf(e.Method))
		e.Args = slices.Insert(e.Args, 0, single(e.Receiver))
		e.Receiver, e.Method = nil, ""
	} else {
		e.Func = r.callee(e.Func)
	}
	e.Args = r.exprs(e.Args)
	return e
}

func (r *rewriter) callee(e ast.Expr) ast.Expr {
	name := r.freeName(e)
	if field, ok := e.(*ast.AttrGetExpr); ok && leftOut[r.freeName(field.Object)] != "" {
		name = r.freeName(field.Object)
	}
	switch {
	case leftOut[name] != "":
		return r.refuse(name, unavailable(name))
	case name == "" || belongsToLua(name):
		return r.expr(e)
	}
	return r.constant(r.hostName(name, Call))
}

func (r *rewriter) closure(e *ast.FunctionExpr) ast.Expr {
	if e.ParList.HasVargs {
		return r.refuse("...", noVarargs(diag.Pos{}))
	}
	r.closures++
	return r.invoke(countClosure, r.function(e.ParList.Names, e.Stmts))
}

// concat joins a whole chain of .. at once.
func (r *rewriter) concat(e *ast.StringConcatOpExpr) ast.Expr {
	parts := []ast.Expr{r.expr(e.Lhs)}
	for len(parts) < bundleSize {
		next, ok := e.Rhs.(*ast.StringConcatOpExpr)
		if !ok {
			break
		}
		e = next
		parts = append(parts, r.expr(next.Lhs))
	}
	return r.invoke(joinTexts, append(parts, r.expr(e.Rhs))...)
}

// bundleSize is the most arguments that a generated call takes, since a function has only 200 registers.
const bundleSize = 24

func (r *rewriter) table(e *ast.TableExpr) ast.Expr {
	var args []ast.Expr
	keyed := make([]bool, len(e.Fields))
	for i, field := range e.Fields {
		keyed[i] = field.Key != nil
		if keyed[i] {
			args = append(args, r.key(field.Key), single(r.expr(field.Value)))
		} else {
			args = append(args, r.expr(field.Value))
		}
	}
	for len(args) > bundleSize {
		var bundles []ast.Expr
		for group := range slices.Chunk(args, bundleSize) {
			bundles = append(bundles, r.invokeOpen(makeBundle, group))
		}
		args = bundles
	}
	return r.invokeOpen(constructorOf(keyed), args)
}

// A bundle carries some of the arguments of a long table constructor. Lua code never sees one.
type bundle []lua.LValue

func (bundle) String() string       { return "table" }
func (bundle) Type() lua.LValueType { return lua.LTTable }

var makeBundle = builtin(func(s *Sandbox) int { return s.pushResults(bundle(s.unbundled(nil))) })

// unbundled appends the running function's arguments to values.
func (s *Sandbox) unbundled(values []lua.LValue) []lua.LValue {
	for i := range s.state.GetTop() {
		if inner, ok := s.arg(i + 1).(bundle); ok {
			values = append(values, inner...)
		} else {
			values = append(values, s.arg(i+1))
		}
	}
	return values
}
