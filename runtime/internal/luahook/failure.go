package luahook

import (
	"regexp"
	"strconv"
	"strings"
	"sync"

	lua "github.com/yuin/gopher-lua"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime/internal/bug"
)

// abort unwinds a Run, whose error is then in Sandbox.failure. Its trace keeps gopher-lua from writing one.
var abort = &lua.ApiError{Object: lua.LNil, StackTrace: "none"}

// fail ends the Run with err. Nothing in Lua can catch it.
func (s *Sandbox) fail(err error) {
	if fault, ok := err.(*diag.Diagnostic); ok && !fault.Pos.Known() { //nolint:errorlint // a wrapped error must stay as it is
		err = diag.From(fault, s.here())
	}
	s.failure = err
	panic(abort)
}

func (s *Sandbox) check(err error) {
	if err != nil {
		s.fail(err)
	}
}

// here returns the Lua line that is running, or else the chunk's own place.
func (s *Sandbox) here() diag.Pos {
	for level := 0; ; level++ {
		call, ok := s.state.GetStack(level)
		if !ok {
			break
		}
		if _, err := s.state.GetInfo("l", call, nil); err == nil && call.CurrentLine >= 0 {
			return s.chunk.source.line(call.CurrentLine)
		}
	}
	if len(s.chunk.Defines) > 0 {
		return s.chunk.Defines[0].Pos
	}
	return s.chunk.source.start
}

var (
	vmError = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^` + chunkName + `:(\d+): (.*)`)
	})
	arithmeticError = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^cannot perform \w+ operation between (\w+) and (\w+)`)
	})
	comparisonError = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^attempt to compare (\w+) with (\w+)`)
	})
)

// explain returns the error for whatever stopped a Run. None of gopher-lua's own wording is passed on.
func (s *Sandbox) explain(cause any) error {
	if cause == any(abort) {
		err := s.failure
		s.failure = nil
		return err
	}
	if raised, ok := cause.(*lua.ApiError); ok {
		if parts := vmError().FindStringSubmatch(raised.Object.String()); parts != nil {
			line, _ := strconv.Atoi(parts[1])
			return diag.From(s.reword(parts[2]), s.chunk.source.line(line))
		}
	}
	return bug.Report(cause, s.here())
}

const unexplained = "Lua cannot do this"

func (s *Sandbox) reword(message string) *diag.Diagnostic {
	if types := arithmeticError().FindStringSubmatch(message); types != nil {
		if types[1] == "number" {
			return noArithmetic(types[2])
		}
		return noArithmetic(types[1])
	}
	if types := comparisonError().FindStringSubmatch(message); types != nil {
		return noOrder(types[1], types[2])
	}
	switch {
	case strings.HasSuffix(message, " overflow"):
		return tooManyCalls(s.luaCallDepth())
	case strings.HasPrefix(message, "attempt to call"):
		return luaError("this calls something that is not a function")
	case strings.HasPrefix(message, "__unm"):
		return luaError("only a number can have a minus sign")
	}
	return luaError(unexplained)
}

// typeNames has the words that messages use for Lua's types.
var typeNames = map[string]string{
	"nil": "nil (none)", "boolean": "true or false", "number": "a number", "string": "a text",
	"table": "a table", "function": "a function", "userdata": "a part of the game",
}

func noArithmetic(luaType string) *diag.Diagnostic {
	fault := luaError("arithmetic needs numbers, but this has %s", typeNames[luaType])
	switch luaType {
	case "nil":
		fault.Fix = "to count nil as 0, write (x or 0)"
	case "string":
		fault.Fix = "texts are joined with .."
	case "userdata":
		fault.Fix = "a stat's value has an owner, as in self[stat]"
	}
	return fault
}

func noOrder(aType, bType string) *diag.Diagnostic {
	return luaError("only two numbers or two texts can be put in order, but these are %s and %s", typeNames[aType], typeNames[bType])
}

// describe returns v for a message.
func describe(v lua.LValue) string {
	switch v := v.(type) {
	case lua.LBool:
		return v.String()
	case lua.LNumber:
		return "the number " + formatNumber(float64(v))
	case lua.LString:
		const longest = 60
		if len(v) > longest {
			v = v[:longest] + "…"
		}
		return "the text " + strconv.Quote(strings.ToValidUTF8(string(v), ""))
	case *thing:
		return v.value.Describe()
	}
	return typeNames[v.Type().String()]
}
