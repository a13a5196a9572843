package luahook

import (
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

// A rewriter turns a parsed function into one that is safe to compile, and notes in its Chunk what it mentions.
// It also avoids the forms that gopher-lua miscompiles. The names it makes start with $, which Lua cannot spell.
type rewriter struct {
	chunk  *Chunk
	faults diag.List

	constants    []lua.LValue
	placeholders map[lua.LValue]string
	hostNames    map[Name]*lua.LFunction // by text and use
	fields       map[string]bool

	locals    []string // in scope, innermost last
	line      int      // of the current node
	depth     int
	functions int // around the current node
	loops     int // around the current node, within its function
	closures  int // seen so far
}

// maxFaults keeps a text that is not Lua at all from burying its first error.
const maxFaults = 20

func newRewriter(chunk *Chunk) *rewriter {
	return &rewriter{
		chunk:        chunk,
		placeholders: map[lua.LValue]string{},
		hostNames:    map[Name]*lua.LFunction{},
		fields:       map[string]bool{},
	}
}

// refuse records a fault at a word of the current line, and returns a stand-in for the faulty expression.
func (r *rewriter) refuse(word string, fault *diag.Diagnostic) ast.Expr {
	if len(r.faults) < maxFaults {
		r.faults = append(r.faults, diag.From(fault, r.chunk.source.word(r.line, word)))
	}
	return r.null()
}

func luaError(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Lua, format, args...)
}

func noVarargs(pos diag.Pos) *diag.Diagnostic {
	return diag.New(pos, diag.Lua, "... is not available in Cowl's Lua").WithFix("name each parameter, or pass a list")
}

// descend steps into a node. It reports false if the node is nested too deeply to visit.
func (r *rewriter) descend(node ast.PositionHolder) (leave func(), ok bool) {
	outer := r.line
	r.line = node.Line()
	r.depth++
	if r.depth > maxTreeDepth {
		r.refuse("", limit.Exceeded(maxTreeDepth, "Lua brackets, blocks and operators inside one another"))
	}
	leave = func() {
		r.line = outer
		r.depth--
	}
	return leave, r.depth <= maxTreeDepth
}

// placed puts a new node on the current line.
func placed[T ast.PositionHolder](r *rewriter, node T) T {
	node.SetLine(r.line)
	node.SetLastLine(r.line)
	return node
}

// constant returns a placeholder for a value other than nil or false. fillConstants replaces it after compiling.
func (r *rewriter) constant(v lua.LValue) ast.Expr {
	placeholder, ok := r.placeholders[v]
	if !ok {
		placeholder = strconv.Itoa(len(r.constants))
		r.placeholders[v] = placeholder
		r.constants = append(r.constants, v)
	}
	return placed(r, &ast.StringExpr{Value: placeholder})
}

func (r *rewriter) text(text string) ast.Expr {
	r.chunk.Texts = append(r.chunk.Texts, text)
	r.chunk.texts[lua.LString(text)] = value.Text(text)
	return r.constant(lua.LString(text))
}

func (r *rewriter) ident(name string) ast.Expr { return placed(r, &ast.IdentExpr{Value: name}) }

func (r *rewriter) null() ast.Expr { return placed(r, &ast.NilExpr{}) }

// invoke calls a Go function with one value from each argument.
func (r *rewriter) invoke(function *lua.LFunction, args ...ast.Expr) ast.Expr {
	for _, arg := range args {
		single(arg)
	}
	return r.invokeOpen(function, args)
}

// invokeOpen calls a Go function, with every value of its last argument.
func (r *rewriter) invokeOpen(function *lua.LFunction, args []ast.Expr) ast.Expr {
	return placed(r, &ast.FuncCallExpr{Func: r.constant(function), Args: args})
}

// single cuts a call down to its first value.
func single(e ast.Expr) ast.Expr {
	if call, ok := e.(*ast.FuncCallExpr); ok {
		call.AdjustRet = true
	}
	return e
}

func (r *rewriter) isLocal(name string) bool { return slices.Contains(r.locals, name) }

// freeName returns the name that e is, unless e is a local or no name at all.
func (r *rewriter) freeName(e ast.Expr) string {
	if ident, ok := e.(*ast.IdentExpr); ok && !r.isLocal(ident.Value) {
		return ident.Value
	}
	return ""
}

// hostName returns the function that hands one use of a free name to the Host.
func (r *rewriter) hostName(text string, use Use) *lua.LFunction {
	key := Name{Text: text, Use: use}
	if r.hostNames[key] == nil {
		r.hostNames[key] = hostFunction(len(r.chunk.Names), use)
		r.chunk.Names = append(r.chunk.Names, Name{text, use, r.chunk.source.word(r.line, text)})
	}
	return r.hostNames[key]
}

// key rewrites an index, and notes it if it is a constant text.
func (r *rewriter) key(e ast.Expr) ast.Expr {
	if text, ok := e.(*ast.StringExpr); ok && !r.fields[text.Value] {
		r.fields[text.Value] = true
		r.chunk.Fields = append(r.chunk.Fields, text.Value)
	}
	return r.expr(e)
}

func (r *rewriter) function(params []string, block []ast.Stmt) *ast.FunctionExpr {
	loops := r.loops
	r.functions++
	r.loops = 0
	body := r.block(block, params...)
	r.functions--
	r.loops = loops
	return placed(r, &ast.FunctionExpr{ParList: &ast.ParList{Names: params}, Stmts: body})
}
