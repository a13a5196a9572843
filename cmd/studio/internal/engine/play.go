package engine

import (
	"context"
	"errors"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/session"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

// A table is the game that is being played by hand.
type table struct {
	host      *host
	screen    *screen
	session   *prompt.Session
	menu      *session.Menu // the last that was offered
	hasResult bool          // something has been rolled or told in this request
	isOpening bool          // a save
}

var errNoGame = errors.New("no game is being played")

type playRequest struct {
	project
	// Seed, if it is set, starts a new game, and Save goes on from a saved one. If that fails, the old game stays.
	Seed, Save string
	Inputs     []string // as they would be typed at the prompt
}

// A position is how the game stands after a request.
type position struct {
	Output    []block
	Why       []happening // the trace of what Output tells of
	Failed    bool
	Status    *runtime.Status
	Terms     []sideTerms
	CanUndo   bool
	Turn      string
	Picked    string
	Moves     []move
	Controls  []move // the rows of the menu that are not moves
	Question  *session.Question
	RealDice  bool
	Save      string   // the same as :save writes
	SaveFault string   // why there is no Save
	Layers    []string // the rules that it is played under
	Digest    string   // of those
}

// sideTerms are what a scene says of a side, such as what it must do to win.
type sideTerms struct{ Side, Text string }

func (c call) play(ctx context.Context, r playRequest) (position, error) {
	c.playing.Lock()
	defer c.playing.Unlock()
	t := c.table
	isNew := r.Seed != "" || r.Save != ""
	if t == nil && !isNew {
		return position{}, errNoGame
	}
	if isNew {
		var err error
		t, err = c.newTable(ctx, r)
		if err != nil {
			return position{}, err
		}
	}
	t.host.call = c
	t.host.files = r.Files
	t.screen.project = r.project
	t.hasResult = false
	err := t.enter(ctx, r.Inputs)
	if err != nil && t != c.table && r.Save == "" {
		return position{}, err
	}
	c.table = t
	if err != nil {
		t.session.Explain(err)
	}
	return t.position(context.WithoutCancel(ctx), err != nil), nil
}

func (c call) newTable(ctx context.Context, r playRequest) (*table, error) {
	t := &table{host: &host{c, r.Files}, screen: &screen{project: r.project}}
	seed := prompt.ShortSeed()
	if r.Seed != "" {
		var err error
		seed, err = prompt.ParseSeed(r.Seed)
		if err != nil {
			return nil, err
		}
	}
	t.session = newSession(t.host, t.screen, r.rules(), seed)
	t.session.Show = t.show
	if r.Save != "" {
		return t, t.open(ctx, []byte(r.Save))
	}
	_, err := t.session.Game(ctx)
	return t, err
}

func (t *table) enter(ctx context.Context, inputs []string) error {
	for _, input := range inputs {
		menu := t.menu
		wasWaiting := t.session.Waiting()
		err := t.session.Enter(ctx, input)
		if err != nil {
			if !wasWaiting {
				t.menu = menu
			}
			return err
		}
	}
	return nil
}

// show keeps out of the log what the page has in view all the time.
func (t *table) show(event session.Event) error {
	switch event := event.(type) {
	case session.Menu:
		t.menu = &event
	case session.Narrated:
		t.hasResult = true
		t.screen.tell(event.Lines)
	case session.Evaluated:
		t.hasResult = true
		return t.session.Print(event)
	case session.FightOver:
		t.screen.tell(event.Ending)
	case session.Overview:
		if !t.isOpening {
			return t.session.Print(event)
		}
	case session.Standings, session.Question:
	default:
		return t.session.Print(event)
	}
	return nil
}

func (t *table) position(ctx context.Context, failed bool) position {
	core := t.session.Core()
	status, err := core.Status(ctx)
	if err != nil {
		t.session.Err.Faults(diag.All(err))
	}
	p := position{Output: t.screen.take(), Failed: failed, Status: status, Turn: core.Turn(), Question: core.Pending()}
	p.CanUndo = core.CanUndo() || p.Question != nil
	if status != nil {
		p.Terms = termsOf(status)
	}
	if t.menu != nil && p.Turn != "" && p.Question == nil {
		p.Picked = t.menu.Picked
		p.Moves = movesOf(*t.menu)
		p.Controls = controlsOf(*t.menu)
	}
	if t.hasResult && !failed {
		p.Why = whyOf(ctx, t.session, t.screen)
	}
	if p.Question != nil && holdsSecret(p.Why) {
		p.Why = nil // the others have yet to choose
	}
	save, err := core.Save(ctx, session.Origin{Started: savedRules(t.session.Rules)})
	if err != nil {
		p.SaveFault = err.Error()
	}
	p.Save = string(save)
	summary := session.Summarize(save)
	p.RealDice = summary.Real.Dice
	p.Layers = t.session.Rules.Names()
	p.Digest = summary.Game.Digest
	return p
}

func termsOf(status *runtime.Status) (all []sideTerms) {
	for _, terms := range status.Terms {
		all = append(all, sideTerms{terms.Side, present.TermsText(terms, false)})
	}
	return all
}

// A unitSheet is a unit in the game as it stands now.
type unitSheet struct {
	Output []block
	Why    []happening
}

// unit looks at a unit's sheet, and leaves the game as it is.
func (c call) unit(ctx context.Context, r struct{ Name string }) (unitSheet, error) {
	c.playing.Lock()
	defer c.playing.Unlock()
	if c.table == nil {
		return unitSheet{}, errNoGame
	}
	game := c.table.session.Core().Game()
	sheet, err := game.Sheet(ctx, r.Name)
	if err != nil {
		return unitSheet{}, err
	}
	out := &screen{project: c.table.screen.project}
	report.Sheet(out.printer(), sheet)
	figures, err := figuresOf(ctx, game, r.Name)
	return unitSheet{out.take(), figures}, err
}
