package luahook

import (
	lua "github.com/yuin/gopher-lua"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

// An Argument is one named argument of a call.
type Argument struct {
	Name  string
	Value value.Value
}

// A Host is the game, as one running Chunk sees it. A name is an index into the Chunk's Names.
// An error that a method returns ends the Run and is its error; a Diagnostic with no place gets the Lua line.
type Host interface {
	Read(name int) (value.Value, error)
	Assign(name int, v value.Value) error
	// Call may keep its slices. A last argument that Lua made as a table with only text keys arrives as named,
	// in the order written. A record that came from the Host stays a record.
	Call(name int, args []value.Value, named []Argument) (value.Value, error)
	// Get reads thing.key or thing[key].
	Get(owner, key value.Value) (value.Value, error)
	Set(owner, key, v value.Value) error
	// Face rolls a whole number from low to high, for math.random. Low is never above high.
	Face(low, high int64) (int64, error)
	// Before comes before each Call, and with the name Random before each Face. It may use the Sandbox's Moment.
	Before(name int) error
}

// Random stands for math.random where a name is wanted.
const Random = -1

// A Sandbox runs chunks. It belongs to one goroutine.
type Sandbox struct {
	meter *limit.Meter
	frame
	budget

	// states has one Lua state for each depth of Run. An error cuts every closure of its state off
	// from its locals, which must not happen to an outer Run whose Host recovers from an inner one.
	states    []*lua.LState
	depth     int
	callbacks int // calls from the library back into Lua that are under way
	things    []thing
	failure   error
}

// A frame is the innermost Run.
type frame struct {
	state  *lua.LState
	chunk  *Chunk
	host   Host
	result value.Value
}

// NewSandbox returns a Sandbox that charges its work to meter.
func NewSandbox(meter *limit.Meter) *Sandbox { return &Sandbox{meter: meter} }

// Run runs a chunk, with a helper's arguments if it is one. A Host may call Run again from inside it.
func (s *Sandbox) Run(c *Chunk, host Host, args []value.Value) (value.Value, error) {
	if s.depth == 0 {
		s.budget = budget{}
		s.things = s.things[:0]
		s.callbacks = 0
	}
	if s.depth >= s.meter.Limits.CallDepth {
		return value.Value{}, diag.From(tooManyCalls(s.meter.Limits.CallDepth), c.source.start)
	}
	if s.depth == len(s.states) {
		s.states = append(s.states, s.newState())
	}
	outer := s.frame
	callbacks := s.callbacks
	s.frame = frame{state: s.states[s.depth], chunk: c, host: host}
	s.depth++
	result, err := s.protected(args)
	if err != nil {
		_ = s.pay() // the first error is the one to report, and the meter remembers its own
	}
	s.frame = outer
	s.callbacks = callbacks
	s.depth--
	return result, err
}

// protected runs the current frame, and turns an abort back into an error.
func (s *Sandbox) protected(args []value.Value) (result value.Value, err error) {
	defer func() {
		cause := recover()
		if cause != nil { // raised outside PCall
			s.state.SetTop(0)
			err = s.explain(cause)
		}
	}()
	s.state.Push(s.chunk.function)
	args = args[:min(len(args), len(s.chunk.Params))]
	for _, arg := range args {
		s.state.Push(s.toLua(arg))
	}
	if err := s.state.PCall(len(args), 0, nil); err != nil {
		return value.Value{}, s.explain(err)
	}
	s.check(s.pay())
	return s.result, nil
}

// keepResult converts a chunk's result while its line is still known.
var keepResult = builtin(func(s *Sandbox) int {
	s.result = s.toValue(s.arg(1))
	return 0
})

const (
	maxLuaCalls       = 200
	registersPerCall  = 256
	startingRegisters = 256
)

func (s *Sandbox) luaCallDepth() int { return min(s.meter.Limits.CallDepth, maxLuaCalls) }

func (s *Sandbox) newState() *lua.LState {
	frames := s.luaCallDepth() + 2 // the chunk itself, and a Go function at the top
	state := lua.NewState(lua.Options{
		SkipOpenLibs:     true,
		CallStackSize:    frames,
		RegistrySize:     startingRegisters,
		RegistryGrowStep: 4 * registersPerCall,
		RegistryMaxSize:  frames * registersPerCall,
	})
	state.SetContext((*stepCounter)(s))
	state.SetMetatable(lua.LString(""), textArithmetic)
	return state
}

// builtin makes a Go function for Lua. It holds no Sandbox, so every goroutine can share it.
// It returns how many values it has pushed.
func builtin(function func(s *Sandbox) int) *lua.LFunction {
	return &lua.LFunction{IsG: true, Env: noGlobals, GFunction: func(state *lua.LState) int {
		return function((*Sandbox)(state.Context().(*stepCounter)))
	}}
}

// arg returns an argument of the running Go function, counting from 1.
func (s *Sandbox) arg(n int) lua.LValue { return s.state.Get(n) }

func (s *Sandbox) pushResults(values ...lua.LValue) int {
	for _, v := range values {
		s.state.Push(v)
	}
	return len(values)
}

// callBack calls the function that is on the stack below its arguments.
func (s *Sandbox) callBack(args, results int) {
	s.callbacks++
	if s.callbacks > s.meter.Limits.CallDepth {
		s.fail(tooManyCalls(s.meter.Limits.CallDepth))
	}
	s.state.Call(args, results)
	s.callbacks--
}

func hostFunction(name int, use Use) *lua.LFunction {
	switch use {
	case Read:
		return builtin(func(s *Sandbox) int { return s.pushHostResult(s.host.Read(name)) })
	case Assign:
		return builtin(func(s *Sandbox) int {
			s.check(s.host.Assign(name, s.toValue(s.arg(1))))
			return 0
		})
	}
	return builtin(func(s *Sandbox) int {
		s.check(s.host.Before(name))
		args, named := s.hostArguments()
		return s.pushHostResult(s.host.Call(name, args, named))
	})
}

// pushHostResult passes the Host's answer on to Lua.
func (s *Sandbox) pushHostResult(v value.Value, err error) int {
	s.check(err)
	return s.pushResults(s.toLua(v))
}

func (s *Sandbox) hostArguments() (args []value.Value, named []Argument) {
	count := s.state.GetTop()
	if count == 0 {
		return nil, nil
	}
	s.spend(count)
	last, isTable := s.arg(count).(*table)
	hasNamed := isTable && last.origin.IsNone() && len(last.items) == 0 && s.hasOnlyTextKeys(last)
	if hasNamed {
		count--
	}
	args = make([]value.Value, count)
	for i := range args {
		args[i] = s.toValue(s.arg(i + 1))
	}
	if hasNamed {
		named = s.fieldsOf(last, 0)
	}
	return args, named
}
