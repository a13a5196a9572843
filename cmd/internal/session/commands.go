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
	// OnlyLooks says that it can be run while a question is pending.
	OnlyLooks bool
	// Run does the command's work. argument is all that followed its name.
	Run func(ctx context.Context, step *Step, argument string) error
}

// Commands returns the commands that need nothing but the game. A host adds its own, such as for files, with [Session.Do].
func Commands() []Command {
	return []Command{
		{Name: "why", Short: "Show how the last result came about", OnlyLooks: true, Run: explain},
		{
			Name: "play", Args: "[SCENE] [as SIDE]",
			Short: "Play a fight by hand: one side of it, or all",
			Long: `Play a fight by hand. SIDE is a side, a unit or all, which is the default; join several with "and".
With no SCENE, take up the fight under way.
On a turn, type an action's number, and then its target's; or both at once, like 2 Brick.
A + after that keeps the turn going, for another move. Any code works too, and :end then ends the turn.
End an answer with ! to make it stand for the scene. :dice ask plays with real dice and cards.`,
			Example: ":play Duel as ace\n:play Ace vs Brick\n:play as brick",
			Run:     playByHand,
		},
		{Name: "fight", Args: "[SCENE]", Short: "Run one fight, told blow by blow", Run: leaveToRules},
		{Name: "status", Short: "Show the order of turns, and how and where everyone stands", OnlyLooks: true, Run: showStatus},
		{Name: "moves", Short: "List all of this turn's moves", Run: listAllMoves},
		hintCommand,
		{Name: "auto", Short: "Let the rules play this turn", Run: onTurn((*Step).queueAutoPlay)},
		{
			Name: "end", Aliases: []string{"pass"}, Args: "[fight|session]",
			Short: "End this turn, the fight, or the game session",
			Long: `End this turn. With fight, call the fight off as a draw.
With session (or issue), end any fight, give the session's awards, and start the next with its resets.`,
			Example: ":end\n:end session",
			Run:     end,
		},
		{
			Name: "answers", Args: "[clear]",
			Short: "Show or forget the answers that stand for the scene",
			Long: `Show or forget the answers that stand for the scene.
An answer that ends with ! is given again whenever that unit is asked the same. A ! alone leaves it to the rules.`,
			OnlyLooks: true,
			Run:       showAnswers,
		},
		{
			Name: "dice", Args: "[ask|auto|FACES|clear]",
			Short: "Use real dice: be asked for each roll, or give the next faces",
			Long: `Use real dice. With ask, Cowl asks for each roll and card as it comes up, and with auto it stops.
Answer with the faces or their total. An empty answer leaves that roll to Cowl, and ! all such rolls in the scene.
With FACES, those come up next, and clear forgets them.`,
			Example: ":dice ask\n:dice 6 4 1\n:dice clear",
			Run:     orAsking("dice", scripting("fix_dice", faceValues)),
		},
		{
			Name: "cards", Args: "[ask|auto|CARDS|clear]",
			Short:   "Use real cards: be asked for each, or give the next ones",
			Example: ":cards QH 6C\n:cards auto",
			Run:     orAsking("cards", scripting("fix_cards", cardValues)),
		},
		{
			Name: "undo", Args: "[step]",
			Short: "Take back the last step, dice and all",
			Long: `Take back the last step, dice and all.
With real dice it takes back one answer at a time, and :undo step takes back the whole step.`,
			Run: undo,
		},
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

// Enter makes the step do what an input says: run a command or some code, or make a move.
func (st *Step) Enter(ctx context.Context, input string) error {
	if name, rest, isCommand := SplitCommand(input); isCommand {
		return st.runCommand(ctx, name, strings.TrimSpace(rest))
	}
	choice, isChoice := st.session.parseChoice(input)
	if isChoice {
		return st.choose(ctx, choice)
	}
	st.queue(task{Kind: runCode, Text: input})
	return nil
}

func (st *Step) runCommand(ctx context.Context, name, argument string) error {
	var names []string
	for _, c := range Commands() {
		isCalled := strings.EqualFold(c.Name, name) || slices.Contains(c.Aliases, name)
		switch {
		case !isCalled:
			names = append(names, ":"+c.Name)
		case st.isAside && !c.OnlyLooks:
			return stepUnfinished()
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
