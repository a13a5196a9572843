package command

import (
	"context"
	"io"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/report"
	"github.com/cowl-lang/cowl/runtime"
)

var fight = Command{
	Name: "fight", Args: "[SCENE]", In: CLI | REPL, Shared: GameFlags,
	Short: "Run one fight, told blow by blow",
	Long: `Run one fight, told blow by blow. SCENE is a scene's name, or sides like "A, B vs C".
At the prompt its damage lasts, and with no SCENE the rules finish the fight under way.`,
	Example: `cowl fight -r examples/brawl Duel
cowl fight -r examples/brawl --seed 7 "Ace, Brick vs Thugs(size = 10)"
cowl fight -r examples/brawl --play ace Duel`,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(fightOptions)
		flags.BoolVar(&options.why, "why", false, "show how every result came about")
		flags.StringArrayVar(&options.sides, "play", nil, "play a `SIDE` or a unit by hand, or all; repeats")
		jsonFlag(flags, &options.json)
		return options.run
	},
}

type fightOptions struct {
	why, json bool
	sides     []string
}

func (o *fightOptions) run(ctx context.Context, s *Session, args []string) error {
	if o.json && len(o.sides) > 0 {
		return Usagef("--json and --play do not go together")
	}
	if len(o.sides) > 0 && !s.InREPL {
		s.InREPL = true
		err := s.Step(ctx, "", func() error { return o.start(ctx, s, args[0]) })
		s.history = nil // there is nothing to go back to before the fight
		return err
	}
	return o.start(ctx, s, args[0])
}

// start begins the fight, and finishes it too unless it is played by hand.
func (o *fightOptions) start(ctx context.Context, s *Session, scene string) error {
	if _, err := s.Game(ctx); err != nil {
		return err
	}
	s.play, s.teller = play{sides: o.sides, why: o.why}, report.Teller{Out: s.Out, Why: o.why}
	if o.json {
		s.teller.Out = report.NewPrinter(io.Discard, false)
	}
	if err := s.begin(ctx, scene); err != nil || s.Playing() {
		return err
	}
	status, err := s.advance(ctx)
	if err != nil || !o.json {
		return err
	}
	return s.Out.JSON(fightJSON{nameOrNull(status.Winner), status.Round})
}

type fightJSON struct {
	Winner *string `json:"winner"`
	Rounds int     `json:"rounds"`
}

// underWay returns how the fight stands, or nil if there is none or it is over.
func underWay(ctx context.Context, game *runtime.Game) (*runtime.Status, error) {
	status, err := game.Status(ctx)
	if status != nil && status.Over {
		status = nil
	}
	return status, err
}

// begin starts a fight in a scene or, given none, takes up the one under way.
func (s *Session) begin(ctx context.Context, scene string) error {
	status, err := underWay(ctx, s.game)
	switch {
	case err != nil:
		return err
	case scene == "" && status == nil:
		return Usagef(`name a scene, or two sides like "A, B vs C"%s`, scenesOf(s.game.Rules()))
	case scene != "" && status != nil:
		return refusal("a fight is already under way").WithFix(":fight lets the rules finish it, and :reset starts afresh")
	case scene != "":
		if err := s.tell(s.game.Begin(ctx, unquoted(scene))); err != nil {
			return err
		}
		if status, err = s.game.Status(ctx); err != nil {
			return err
		}
	}
	if err := s.play.check(status); err != nil {
		return err
	}
	switch {
	case scene != "" && !status.Over:
		report.Standing(s.teller.Out, status)
	case status.Over && s.InREPL:
		s.Err.Line("This fight is decided before it starts. Damage lasts in a game; :reset makes everyone fresh.")
	}
	return nil
}

func scenesOf(rules *runtime.Ruleset) string {
	const examples = 8
	scenes, _ := rules.List("scene") // the language's own noun
	var names []string
	for _, scene := range scenes {
		names = append(names, scene.Name)
	}
	if len(names) == 0 {
		return ""
	}
	return "; the scenes are " + report.Some(names, examples)
}

// tell tells one step of a fight, and keeps it for :why.
func (s *Session) tell(result runtime.Result, err error) error {
	if err == nil {
		s.warn(result.Warnings)
		s.teller.Tell(result.Trace)
		s.remember(result.Trace)
	}
	return err
}

// advance lets the rules play until the fight is over, or has come to a turn that is played by hand.
func (s *Session) advance(ctx context.Context) (*runtime.Status, error) {
	ctx = withFightSteps(ctx)
	budget := &fightBudget{timed: !s.Playing()}
	status, err := s.game.Status(ctx)
	for err == nil && !status.Over && !s.play.plays(status, status.Turn) && s.Out.Failure() == nil {
		before := status
		if err = s.step(ctx, before, budget); err == nil {
			status, err = s.game.Status(ctx)
		}
		if err == nil && !status.Over && len(before.Order) > 0 && len(status.Order) == 0 {
			report.Standing(s.teller.Out, status)
		}
	}
	if err == nil && status.Over {
		s.play = play{}
		s.teller.Ending(status)
	}
	return status, err
}

func (s *Session) step(ctx context.Context, status *runtime.Status, budget *fightBudget) error {
	switch {
	case ctx.Err() != nil: // one step may be too short to notice
		return ctx.Err()
	case status.Turn != "": // it was begun by hand, and is now left to the rules
		return s.autoPlay(ctx)
	case s.play.plays(status, status.Next):
		return s.tell(budget.play(ctx, s.game.StartTurn))
	}
	result, err := budget.play(ctx, s.game.Advance)
	if err != nil {
		return err
	}
	s.warn(result.Warnings)
	s.remember(result.Trace)
	s.teller.Turn(status.Next, result.Trace)
	return nil
}

// remember adds to what :why will show. The first trace of a user's step replaces the last step's.
func (s *Session) remember(trace runtime.Trace) {
	if !s.InREPL {
		return
	}
	if !s.telling {
		s.last, s.telling, s.remembered = runtime.Result{}, true, 0
	}
	s.last.Trace = append(s.last.Trace, trace...)
	s.remembered += sizeOf(trace)
	for s.remembered > mostRemembered && len(s.last.Trace) > len(trace) {
		s.remembered -= sizeOf(s.last.Trace[:1])
		s.last.Trace[0] = nil
		s.last.Trace = s.last.Trace[1:]
	}
}

// mostRemembered bounds the happenings of one stretch of a fight that :why can show. The latest are kept.
const mostRemembered = 100_000

func sizeOf(trace runtime.Trace) (happenings int) {
	for range trace.All {
		happenings++
	}
	return happenings
}
