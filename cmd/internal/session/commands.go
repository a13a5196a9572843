package session

import (
	"context"
	"slices"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A Command is one thing that can be asked for as ":name".
type Command struct {
	Name    string
	Aliases []string
	// Args shows what may follow the name. It is "" if nothing may.
	Args                 string
	Short, Long, Example string
	// Run does the command's work. argument is all that followed its name.
	Run func(ctx context.Context, step *Step, argument string) error
}

// Commands returns the commands that need nothing but the game. A host adds its own, such as for files, with [Session.Do].
func Commands() []Command {
	return []Command{
		{Name: "why", Short: "Show how the last result came about", Run: explain},
		{
			Name: "play", Args: "[SCENE] [as SIDE]",
			Short: "Play a fight by hand: one side of it, or all",
			Long: `Play a fight by hand. SIDE is a side, a unit or all, which is the default; join several with "and".
With no SCENE, take up the fight under way.
On a turn, type a move's number. A + after it keeps the turn going, for another move.
Any code works too, and :end then ends the turn.`,
			Example: ":play Duel as ace\n:play Ace vs Brick\n:play as brick",
			Run:     playByHand,
		},
		{Name: "fight", Args: "[SCENE]", Short: "Run one fight, told blow by blow", Run: leaveToRules},
		{Name: "status", Short: "Show the order of turns, and everyone's tracks and conditions", Run: showStatus},
		{Name: "moves", Short: "Offer this turn's moves again", Run: onTurn((*Step).forgetMenu)},
		{Name: "auto", Short: "Let the rules play this turn", Run: onTurn((*Step).queueAutoPlay)},
		{Name: "end", Aliases: []string{"pass"}, Short: "End this turn", Run: onTurn((*Step).queueEndOfTurn)},
		{
			Name: "dice", Args: "[FACES|clear]",
			Short:   "Give the faces of real dice, to come up next",
			Example: ":dice 6 4 1\n:dice clear",
			Run:     scripting("fix_dice", faceValues),
		},
		{
			Name: "cards", Args: "[CARDS|clear]",
			Short:   "Give real cards, to be drawn next",
			Example: ":cards QH 6C",
			Run:     scripting("fix_cards", cardValues),
		},
		{Name: "undo", Short: "Take back the last step, dice and all", Run: undo},
		{Name: "reset", Short: "Start a new game, and keep what you have declared", Run: reset},
	}
}

// SplitCommand splits an input like ":play Duel" after the command's name. ok is false if it is not a command.
func SplitCommand(input string) (name, rest string, ok bool) {
	name, ok = strings.CutPrefix(strings.TrimSpace(input), ":")
	if !ok {
		return "", "", false
	}
	name = strings.TrimSpace(name)
	if space := strings.IndexFunc(name, unicode.IsSpace); space >= 0 {
		return name[:space], name[space:], true
	}
	return name, "", true
}

func isUndo(input string) bool {
	name, rest, _ := SplitCommand(input)
	return strings.EqualFold(name, "undo") && rest == ""
}

// Enter makes the step do what an input says: run a command or some code, or make a move.
func (st *Step) Enter(ctx context.Context, input string) error {
	if name, rest, isCommand := SplitCommand(input); isCommand {
		return st.runCommand(ctx, name, strings.TrimSpace(rest))
	}
	choice, isChoice := parseChoice(input)
	if isChoice && st.session.Playing() {
		return st.choose(ctx, choice)
	}
	st.queue(func(ctx context.Context) error { return st.evaluate(ctx, input) })
	return nil
}

func (st *Step) runCommand(ctx context.Context, name, argument string) error {
	var names []string
	for _, c := range Commands() {
		isCalled := strings.EqualFold(c.Name, name) || slices.Contains(c.Aliases, name)
		switch {
		case !isCalled:
			names = append(names, ":"+c.Name)
		case c.Args == "" && argument != "":
			return usagef("%s takes no arguments, but was given %q", c.Name, argument)
		default:
			return c.Run(ctx, st, argument)
		}
	}
	return diag.New(diag.Pos{}, diag.Unknown, "there is no command :%s", name).
		WithFix("the commands are %s", strings.Join(names, ", ")).
		Suggest(":"+name, slices.Values(names))
}

// Unquoted takes off a pair of quotes around a whole name, as a shell would.
func Unquoted(text string) string {
	inner, opens := strings.CutPrefix(text, `"`)
	inner, closes := strings.CutSuffix(inner, `"`)
	if opens && closes && inner != "" && !strings.Contains(inner, `"`) {
		return inner
	}
	return text
}
