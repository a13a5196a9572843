// Package luahook runs the Lua blocks of a rule text in a sandbox.
//
// gopher-lua parses, compiles and executes them. In between, the syntax tree is rewritten so that the virtual machine
// does only arithmetic, branches and calls. Names, tables, texts and the library are Go functions of this package,
// which count their work and are embedded in the compiled code as constants. There is no table of globals, so there
// is nothing for a block to reach, and nowhere for it to keep anything.
package luahook

import (
	"errors"
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A Chunk is one compiled block or helper. It is immutable, and may be shared among goroutines.
type Chunk struct {
	Names   []Name   // each distinct free name and use; the Host is addressed by index into this list
	Fields  []string // the constant field names and text keys that it mentions
	Texts   []string // its constant texts, in the order written
	Defines []Name   // a helper's own name
	Params  []string // a helper's parameters
	Random  bool     // it mentions math.random
	Returns bool     // its own top level has a return with a value

	usesPairs bool // or next, and so may depend on the order of a table's entries

	source   *source
	function *lua.LFunction
	texts    map[lua.LString]value.Value // its constant texts, ready for the Host
}

// A Name is a name that Lua leaves to the rules, at the place of its first use.
type Name struct {
	Text string
	Use  Use
	Pos  diag.Pos
}

// A Use is what a chunk does with a name.
type Use int

// The uses.
const (
	Read   Use = iota // level
	Call              // level(x, y)
	Assign            // level = 2
)

// Compile compiles the body of a block, whose first byte is at start. An error is a diag.List.
func Compile(body string, start diag.Pos) (*Chunk, error) {
	src := newSource(body, start)
	block, fault := src.parse()
	if fault != nil {
		return nil, diag.List{fault}
	}
	chunk, faults := compileFunction(src, nil, block)
	if len(faults) > 0 {
		return nil, faults
	}
	return chunk, nil
}

// CompileHelpers compiles a text that holds only function definitions into one Chunk for each. They stand alone:
// a call from one to another, or to itself, is a free Name. An error is a diag.List.
func CompileHelpers(body string, start diag.Pos) ([]*Chunk, error) {
	src := newSource(body, start)
	block, fault := src.parse()
	if fault != nil {
		return nil, diag.List{fault}
	}
	var chunks []*Chunk
	var faults diag.List
	for _, statement := range block {
		chunk, more := compileHelper(src, statement)
		chunks = append(chunks, chunk)
		faults = append(faults, more...)
	}
	if len(faults) > 0 {
		return nil, faults
	}
	return chunks, nil
}

// OnlyDefines reports whether body is one or more function definitions and nothing else.
func OnlyDefines(body string) bool {
	block, fault := newSource(body, diag.Pos{}).parse()
	return fault == nil && len(block) > 0 && !slices.ContainsFunc(block, func(statement ast.Stmt) bool {
		_, function := definition(statement)
		return function == nil
	})
}

// Defined returns the names of the functions that body defines at its top level, sorted. A body that is not Lua has none.
func Defined(body string) []string {
	block, _ := newSource(body, diag.Pos{}).parse()
	var names []string
	for _, statement := range block {
		if name, function := definition(statement); function != nil {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// definition returns the parts of `function f() end` or `local function f() end`, or a nil function.
func definition(statement ast.Stmt) (name string, function *ast.FunctionExpr) {
	switch s := statement.(type) {
	case *ast.FuncDefStmt:
		if ident, ok := s.Name.Func.(*ast.IdentExpr); ok {
			return ident.Value, s.Func
		}
	case *ast.LocalAssignStmt:
		// Only the last line, which the parser records for a definition, tells it from `local f = function() end`.
		if s.LastLine() != 0 {
			function, _ = s.Exprs[0].(*ast.FunctionExpr)
			return s.Names[0], function
		}
	}
	return "", nil
}

func compileHelper(src *source, statement ast.Stmt) (*Chunk, diag.List) {
	name, function := definition(statement)
	pos := src.word(statement.Line(), name)
	switch {
	case function == nil:
		return nil, diag.List{diag.New(pos, diag.Lua, "Lua helpers can only be function definitions").
			WithFix("move this inside a function name(…) … end")}
	case belongsToLua(name):
		return nil, diag.List{diag.New(pos, diag.Lua, "%s is one of Lua's own names", name).
			WithFix("give the helper another name")}
	case function.ParList.HasVargs:
		return nil, diag.List{noVarargs(pos)}
	}
	chunk, faults := compileFunction(src, function.ParList.Names, function.Stmts)
	chunk.Defines = []Name{{Text: name, Use: Call, Pos: pos}}
	return chunk, faults
}

func compileFunction(src *source, params []string, block []ast.Stmt) (*Chunk, diag.List) {
	chunk := &Chunk{Params: params, source: src, texts: map[lua.LString]value.Value{}}
	r := newRewriter(chunk)
	// The block is wrapped in a function after it is parsed, so a stray "end" in its text cannot get outside that function.
	function := r.function(params, block)
	if len(r.faults) > 0 {
		return chunk, r.faults.Sorted()
	}
	proto, err := generate(function)
	if err != nil {
		line := 1
		if failure, ok := errors.AsType[*lua.CompileError](err); ok {
			line = failure.Line
		}
		return chunk, diag.List{diag.New(src.line(line), diag.Limit, "this Lua goes past the limit of what one function can hold").
			WithFix("use fewer locals, or split it into smaller functions")}
	}
	fillConstants(proto, r.constants)
	chunk.function = &lua.LFunction{Proto: proto, Env: noGlobals}
	return chunk, nil
}

// noGlobals is never written to, since no rewritten chunk assigns to a global.
var noGlobals = &lua.LTable{Metatable: lua.LNil}

func generate(function *ast.FunctionExpr) (proto *lua.FunctionProto, err error) {
	defer func() {
		if recover() != nil {
			err = errors.ErrUnsupported
		}
	}()
	outer, err := lua.Compile([]ast.Stmt{&ast.ReturnStmt{Exprs: []ast.Expr{function}}}, chunkName)
	if err != nil {
		return nil, err
	}
	return outer.FunctionPrototypes[0], nil
}

// fillConstants swaps the placeholders that rewriter.constant made for the values that they stand for.
func fillConstants(proto *lua.FunctionProto, constants []lua.LValue) {
	for i, constant := range proto.Constants {
		if placeholder, ok := constant.(lua.LString); ok {
			if n, err := strconv.Atoi(string(placeholder)); err == nil {
				proto.Constants[i] = constants[n]
			}
		}
	}
	for _, inner := range proto.FunctionPrototypes {
		fillConstants(inner, constants)
	}
}
