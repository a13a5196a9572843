package runtime

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/chance"
	"github.com/cowl-lang/cowl/runtime/internal/fight"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
	"github.com/cowl-lang/cowl/runtime/internal/search"
	"github.com/cowl-lang/cowl/runtime/internal/trace"
	"github.com/cowl-lang/cowl/stdlib/card"
)

// Options say how a game is played. The zero value plays by itself, from seed 0, and keeps no trace.
type Options struct {
	Seed uint64
	// Trace keeps an account of what happens, what the rules say included, in each [Result].
	Trace bool
	// Undo keeps what [Game.Undo] needs, which takes a bounded amount of memory.
	Undo bool
	// Dice rolls in place of the generator: a face from low to high. Cards still come from the generator.
	Dice func(low, high int64) (int64, error)
	// Ask answers the rules' choices. To leave one to the rules, return its Default. An error undoes the evaluation.
	Ask func(Question) (value.Value, error)
}

// A Question is a choice that the rules offer.
type Question struct {
	Text    string
	Default value.Value
	Choices []value.Value // empty if the rules list none
	// Details has an item for each of the choices.
	Details []ChoiceDetail
	Who     string // the unit whose choice it is; "" for the GM's
	Side    string // that unit's side, in a fight
	Secret  bool
	// Several says that the answer, like the default, is a list of any of the choices.
	Several bool
	// Stands says that a player should be asked this once in a scene. It is for the host to remember the answer.
	Stands bool
	// Topic is the text with nothing filled in, and so the same each time that one rule asks.
	Topic string
	// SoFar is what has happened in this call up to now, with [Options.Trace]. Steps that are not finished may lack values.
	SoFar Trace
	// Status gives how the fight stands at this point, or nil if there is none. Call it only before answering.
	Status func() *Status
}

// A ChoiceDetail is what a player needs to know of a choice that is a held trait or a move. For any other it is empty.
type ChoiceDetail struct {
	Label string      // what the sheet calls the trait, or ""
	Level value.Value // none unless it is worth showing
	Move  *Move       // only to be shown
}

// A Game is one table's state: its units, decks, variables, dice and any fight. It belongs to one goroutine.
// A call that fails leaves it as it was.
type Game struct {
	options Options
	tuning  resolve.Tuning
	position
	history    history
	askForRoll func(RealRoll) (string, error)
	// abandoned is the trace of the last traced call, as far as it came, if that failed.
	abandoned []*trace.Node
	answers   []givenAnswer // that the host has given in the latest call
}

// A position is a game's state but for what the journal and the generator hold. Its slices are never changed in place.
type position struct {
	base, rules *Ruleset // as loaded, and with what has been declared since
	declared    []string // the text of each input's declarations
	loop        *fight.Loop
	names       []string // of the variables
	values      []value.Value
	ended       *Status        // how the last fight stood when it was decided
	plan        *search.Plan   // that the next fight, or the one under way, follows
	player      *search.Player // of this loop; nil until it has had a plan
	secrets     []secretCall   // the latest of the fight under way
}

// NewGame starts a game.
func (r *Ruleset) NewGame(options Options) *Game {
	if roll := options.Dice; roll != nil {
		options.Dice = func(low, high int64) (_ int64, err error) {
			defer blameHost(&err)
			return roll(low, high)
		}
	}
	return r.newGame(options, resolve.DefaultTuning)
}

func (r *Ruleset) newGame(options Options, tuning resolve.Tuning) *Game {
	g := &Game{options: options, tuning: tuning}
	source := &chance.Source{Dice: options.Dice}
	source.Seed(options.Seed)
	g.base, g.rules = r, r
	g.loop = g.newLoop(r, source)
	return g
}

func (g *Game) newLoop(rules *Ruleset, source *chance.Source) *fight.Loop {
	loop := fight.New(resolve.New(rules.bound.Rules, source, g.tuning))
	loop.Ending = func() {
		if loop.Explorer == nil {
			g.ended = statusOf(loop)
			g.plan, g.secrets = nil, nil
		}
	}
	if ask := g.options.Ask; ask != nil {
		loop.Ask = func(q resolve.Question) (answer value.Value, err error) {
			question := Question{
				Text: q.Text, Default: q.Default, Choices: slices.Clone(q.Choices),
				Secret: q.Secret, Several: q.Several, Stands: q.Stands, Topic: q.Topic,
			}
			question.Details = detailsOf(loop, q.Choices)
			question.SoFar, question.Status = progressOf(loop)
			if q.Who != nil {
				question.Who, question.Side = q.Who.Name(), q.Who.Side()
			}
			defer loop.Meter.RestartClock() // a person may take their time
			defer blameHost(&err)
			answer, err = ask(question)
			g.noteAnswer(q, answer)
			return answer, err
		}
	}
	return loop
}

// Rules returns the game's rules, with whatever has been declared in it.
func (g *Game) Rules() *Ruleset { return g.rules }

// Declared returns the text of the declarations that have been evaluated, one item for each input that had any.
func (g *Game) Declared() []string { return slices.Clone(g.declared) }

// Variables returns the values that evaluated code has named.
func (g *Game) Variables() map[string]value.Value {
	variables := make(map[string]value.Value, len(g.names))
	for i, name := range g.names {
		variables[name] = g.values[i]
	}
	return variables
}

// Seed restarts the generator.
func (g *Game) Seed(seed uint64) { g.loop.Chance.Seed(seed) }

// FixDice scripts the next faces. After those, chance takes over.
func (g *Game) FixDice(faces ...int64) { g.loop.Chance.FixDice(faces...) }

// FixCards scripts the next cards, named like "QH" or "joker". After those, chance takes over.
func (g *Game) FixCards(names ...string) error {
	cards := make([]card.Card, len(names))
	for i, name := range names {
		parsed, err := card.Parse(name)
		if err != nil {
			return err
		}
		cards[i] = parsed
	}
	g.loop.Chance.FixCards(cards...)
	return nil
}

// Scripted returns the scripted faces and cards that have not been used.
func (g *Game) Scripted() (faces []int64, cards []string) {
	faces, waiting := g.loop.Chance.Waiting()
	for _, scripted := range waiting {
		cards = append(cards, scripted.Code())
	}
	return slices.Clone(faces), cards
}

// ClearScript forgets the scripted faces and cards that have not been used.
func (g *Game) ClearScript() { g.loop.Chance.ClearScript() }

// Rolled reports whether the generator has been used since it was seeded.
func (g *Game) Rolled() bool { return g.loop.Chance.Rolled() }
