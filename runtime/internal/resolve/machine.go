// Package resolve runs bound rules. Each routine is compiled to closures the first time that a game needs it.
//
// A fault unwinds the closures as a panic that Try turns back into an error, which keeps error checks off the hot path.
package resolve

import (
	"context"
	"errors"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/odds"
	"github.com/cowl-lang/cowl/runtime/internal/state"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
	"github.com/cowl-lang/cowl/stdlib/dice"
)

// A Machine runs one game. It belongs to one goroutine.
type Machine struct {
	state.World
	Rules  *model.Rules
	Meter  *limit.Meter
	Chance *Chance
	// Trace is nil unless someone is listening.
	Trace *trace.Recorder
	// Explorer is nil unless odds are being worked out.
	Explorer *odds.Explorer
	// Ask answers a choice. If it is nil, the default stands.
	Ask func(Question) (value.Value, error)
	// OnLoss, if it is set, is told whenever an effect lowers a unit's track. by may be nil.
	OnLoss func(u *state.Unit, track *model.Stat, amount int64, by *state.Unit)

	provided *Builtins
	registers
	plain, forOdds *compiler
	calls          []*frame // those under way, up to depth
	emptyFrames    frames
	stack          []value.Value
	pending        []attachment // the modifiers and hooks being gone through
	firing         []attachment // the hooks that are running
	gathered       []value.Value
	tailoring
	warnings
	trials int // how many Rewind has undone

	census        Census
	reads         []state.Write // by the cached values being worked out
	touched       bool          // one of those has read state that is no single slot
	settings      []state.Cached
	watched       []*state.Unit // by name, the named units whose tracks' full values, or whose switches, follow the state
	watching      bool          // some unit's do
	lookedAt      map[*model.Trait]*state.Held
	members       map[string]*model.Member
	rolls         map[string]*textRoll
	cells         map[column]*[commonKeys]value.Value
	cellsFilled   int // how many with formulas have been worked out
	texts         map[string]value.Value
	firstStates   []state.Slot
	hasEagerUnits bool
	// reached and heeded are the points and events that any outfit in this game has ever had a rule for.
	// They only grow, so an undo need not touch them, and most of a ruleset's powers cost a game nothing.
	reached    []reach
	unreached  map[int][]*line // by point, the lines to tell when it is first reached
	readAt     []model.SlotSet // by point, the steps that those rules read
	readsGrown int
	// forgot is set once odds have cleared a step, and stale if readAt has grown since.
	forgot, stale bool
	heeded        uint16
	roller        dice.Roller
	thrown        thrown
	startMark     int // of the journal, when the evaluation began
	sandbox       *luahook.Sandbox
	where         diag.Pos // of the typed statement being run

	spendings        map[*model.Rule]*spending
	hasSpendingHooks bool // some outfit in this game has had one
	roundReads       int  // how often game.round has been read
}

// registers are what an abandoned evaluation leaves in disorder.
type registers struct {
	code       *compiler
	depth      int
	top        int // of the stack
	run        *run
	forbidden  model.Effects
	cachingFor *state.Unit
	caching    bool
	pricing    pricing
	rehearsal  *rehearsal // the one under way, or nil
	staging    *staging
	asking     bool // odds are being worked out, here or further out
	dressing   bool // some tracks and states may have no value yet
	building   bool // a unit is being made, so no other can have changed
}

// New returns a machine at the start of a game. provided has the built-ins that other packages carry out.
func New(rules *model.Rules, chance *Chance, provided *Builtins) *Machine {
	m := &Machine{
		World: *state.NewWorld(rules), Rules: rules, Chance: chance, provided: provided,
		Meter:     limit.NewMeter(context.Background(), rules.Limits),
		unreached: map[int][]*line{}, texts: map[string]value.Value{}, cells: map[column]*[commonKeys]value.Value{},
		spendings: map[*model.Rule]*spending{},
		readAt:    make([]model.SlotSet, rules.Points),
		reached:   make([]reach, rules.Points+1),
		settings:  make([]state.Cached, len(rules.Settings)),
	}
	for event, heeded := range rules.Heeds {
		if heeded || event == model.SessionStart {
			m.heeded |= 1 << event
		}
	}
	const bytesPerWrite = 64 // with the room that the journal takes to grow
	m.Meter.Held = func() int { return bytesPerWrite * (m.Mark() - m.startMark) }
	m.plain = newCompiler(m, false)
	m.tailoring = newTailoring(m.plain)
	m.code, m.roller = m.plain, dice.Roller{Source: chance, Meter: m.Meter}
	return m
}

type failure struct{ fault *diag.Diagnostic }

// Fail abandons the evaluation. An error with no place of its own is put at pos.
func (m *Machine) Fail(pos diag.Pos, err error) {
	fault := diag.From(err, pos)
	if fault.Code == diag.Refused && m.triesEveryWay() {
		m.Explorer.GiveUp()
	}
	panic(failure{fault})
}

func (m *Machine) failf(pos diag.Pos, code diag.Code, format string, args ...any) {
	m.Fail(pos, diag.New(pos, code, format, args...))
}

// Check abandons the evaluation if err is not nil.
func (m *Machine) Check(err error) {
	if err != nil {
		m.Fail(diag.Pos{}, err)
	}
}

func (m *Machine) checkAt(pos diag.Pos, err error) {
	if err != nil {
		m.Fail(pos, err)
	}
}

// Try runs do. If that fails, the game and its trace are put back as they were.
func (m *Machine) Try(do func()) (fault *diag.Diagnostic) {
	saved, mark, scratch := m.registers, m.Mark(), m.scratch()
	explorer, recorder := m.Explorer, m.Trace
	var told trace.Mark
	if recorder != nil {
		told = recorder.Mark()
	}
	finished := false
	defer func() {
		if finished || explorer != nil && explorer.GivingUp() {
			return
		}
		caught := recover()
		failed, ok := caught.(failure)
		if !ok {
			panic(caught)
		}
		m.registers, m.Explorer, m.Trace, fault = saved, explorer, recorder, failed.fault
		m.touched = true // what the failed part read is forgotten
		m.trim(scratch)
		m.Rollback(mark)
		if recorder != nil {
			recorder.Rollback(told)
		}
	}()
	do()
	finished = true
	return nil
}

// Evaluate is Try for a whole evaluation: it has a fresh budget, and a failure puts the dice back too.
func (m *Machine) Evaluate(ctx context.Context, do func()) error {
	m.Meter.Start(ctx)
	m.where, m.startMark = diag.Pos{}, m.Mark()
	chance := m.Chance.ChanceState
	fault := m.Try(func() {
		if ctx.Err() != nil {
			m.Check(m.Meter.Interrupted())
		}
		if m.firstStates == nil {
			m.startStates()
		}
		if !m.hasEagerUnits {
			m.makeEagerUnits(ctx)
		}
		do()
	})
	if fault == nil {
		return nil
	}
	m.Chance.ChanceState = chance
	if !fault.Pos.Known() {
		fault.Pos = m.where
	} else if m.where.Known() && fault.Pos.FileLine() != m.where.FileLine() {
		fault.WithNote(m.where, "while running this")
	}
	return fault
}

// refusal reports whether do was refused by a require or a spend. Any other fault goes on up.
func (m *Machine) refusal(do func()) *diag.Diagnostic {
	fault := m.Try(do)
	if fault != nil && fault.Code != diag.Refused {
		panic(failure{fault})
	}
	return fault
}

func (m *Machine) scratch() [4]int {
	return [4]int{len(m.pending), len(m.firing), len(m.gathered), len(m.reads)}
}

func (m *Machine) trim(lengths [4]int) {
	m.reads = m.reads[:lengths[3]]
	m.pending, m.firing, m.gathered = m.pending[:lengths[0]], m.firing[:lengths[1]], m.gathered[:lengths[2]]
}

// Depth returns how many calls are under way.
func (m *Machine) Depth() int { return m.depth }

// Busy reports whether an action, a hook or an event handler is running.
func (m *Machine) Busy() bool { return m.run != nil || len(m.firing) > 0 }

// Shelter runs do, and if that panics, leaves the machine fit to go on from here.
func (m *Machine) Shelter(do func()) {
	saved, scratch := m.registers, m.scratch()
	defer func() {
		m.registers = saved
		m.trim(scratch)
	}()
	do()
}

// allow fails if the rule being worked out may not have these effects. Most such faults are found at load;
// this catches those that come through Lua or hooks. Only a tailor forbids what is Opaque, by which it means
// all that it should not do on a guess: Lua, the host's functions, odds, and making a unit.
func (m *Machine) allow(effects model.Effects, pos diag.Pos) {
	if m.forbidden&effects != 0 {
		m.Fail(pos, model.Impurity(pos, "a stat, a when or a modifier", m.forbidden&effects))
	}
}

// quietly runs do with the trace off.
func quietly[T any](m *Machine, do func() T) T {
	recorder := m.Trace
	m.Trace = nil
	result := do()
	m.Trace = recorder
	return result
}

// NewRecorder returns a recorder whose work counts against the evaluation.
func (m *Machine) NewRecorder() *trace.Recorder {
	return &trace.Recorder{Spend: func(steps int) { m.Check(m.Meter.Spend(steps)) }}
}

func (m *Machine) note(label string) {
	if m.Trace != nil {
		m.Trace.Add(&trace.Node{Kind: trace.Note, Label: label})
	}
}

// errStopped carries stop() out of a Lua block.
var errStopped = errors.New("stopped")
