package bind

import (
	"strings"

	"github.com/cowl-lang/cowl/stdlib"
)

// A BuiltIn is a function that every ruleset has. Those that need a game have no Call: the resolver knows them by name.
type BuiltIn struct {
	stdlib.Function
	Topic    string
	Params   []Param
	Repeats  bool // it takes any number of arguments
	PassesOn bool // it takes named arguments that are not its own
	Effects  Effects
	// Imagines marks one that runs its argument without letting it happen. Lua cannot call those.
	Imagines bool
	Hosted   bool // it is the embedding program's

	name  string
	gives sort
	hides bool // it is the host's, and has a name that a built-in ruleset has gained
}

// Name returns the word that calls it.
func (b *BuiltIn) Name() string { return b.name }

// BuiltIns lists the built-ins by topic.
var BuiltIns = append(plainBuiltIns(), gameBuiltIns()...)

var builtIns = func() map[string]*BuiltIn {
	byName := map[string]*BuiltIn{}
	for _, builtIn := range BuiltIns {
		byName[builtIn.name] = builtIn
	}
	return byName
}()

// NewBuiltIn reads a function's signature.
func NewBuiltIn(topic string, function stdlib.Function, effects Effects) *BuiltIn {
	name, params, _ := strings.Cut(strings.TrimSuffix(function.Signature, ")"), "(")
	builtIn := &BuiltIn{Function: function, Topic: topic, Effects: effects, name: name}
	for param := range strings.SplitSeq(params, ",") {
		switch param = strings.TrimSpace(param); {
		case strings.HasSuffix(param, "= …"):
			builtIn.PassesOn = true
		case param != "":
			builtIn.Repeats = strings.HasSuffix(param, "…")
			builtIn.Params = append(builtIn.Params, Param{
				Name: strings.TrimRight(param, "?…"), Slot: len(builtIn.Params), Optional: strings.Contains(param, "?"),
			})
		}
	}
	return builtIn
}

func plainBuiltIns() []*BuiltIn {
	var all []*BuiltIn
	for _, function := range stdlib.Functions() {
		all = append(all, NewBuiltIn("Numbers, lists and texts", function, 0))
	}
	return all
}

func gameBuiltIns() []*BuiltIn {
	var all []*BuiltIn
	var topic string
	add := func(signature string, gives sort, effects Effects, about, example string) *BuiltIn {
		builtIn := NewBuiltIn(topic, stdlib.Function{Signature: signature, About: about, Example: example}, effects)
		builtIn.gives, all = gives, append(all, builtIn)
		return builtIn
	}
	const anything = Rolls | Asks | Changes | Says

	topic = "Chance"
	add("pool(count, sides)", listSort, Rolls, "Rolls dice and gives their faces, highest first.", "pool(3, 6)")
	add("roll(dice)", anySort, Rolls|Opaque, "Rolls a table and gives the row, or rolls the dice that a text names.", `roll("2d6+1")`)
	add("pick(list)", anySort, Rolls, "Takes one item at random.", `pick(["left", "right"])`)
	add("draw(deck)", anySort, Rolls|Changes, "Takes a card, which has .rank (2 to 14), .suit, .color and .joker. The deck's .left is how many remain.", "")
	add("shuffle(deck, except?)", anySort, Changes, "Puts the drawn cards back, but for a list of those still in use.", "")
	add("card(text)", anySort, 0, "A card by its name.", `card("QH").rank → 12`)
	add("keys(table)", listSort, 0, "The keys of a table's rows. A range gives its low end.", "")

	topic = "Units and traits"
	add("has(holder, trait)", boolSort, 0, "Whether a unit holds the trait, switched on, or a held copy has the facet.", "")
	add("level(holder, trait)", numberSort, 0, "The level of the highest copy that is on, or 0.", "")
	add("held(holder, trait)", anySort, 0, "The highest copy that is on; failing that one that is off; or none.", "")
	add("traits(holder, trait?)", listSort, 0, "A unit's held copies, on or off: all of them, or those of one noun or trait. Given only a noun, every trait declared with it.", "")
	add("units(noun?)", listSort, 0, "Every unit of a noun, or of all nouns: the named ones, then the others in the scene.", "")
	add("is(value, kind)", boolSort, 0, "Whether a unit, held copy, trait, move or action is of a noun, or is or extends a sheet, trait or action.", "")
	add("spend(holder, track, amount?)", anySort, Changes, "Takes 1, or the amount, from a track of a unit or held copy. It refuses if there is too little.", "")
	add("apply(holder, trait, ends?, rounds?, source?, option = …)", anySort, Changes|Opaque,
		"Gives a unit a trait, or a copy of a held one, and returns the held copy. It lasts until an event, until another held copy goes, or for some rounds. Named arguments set its level, options and states.", "")
	add("remove(copy, trait?)", anySort, Changes|Opaque, "Takes away a held copy or, given a unit and a trait, all of its copies.", "")
	add("activate(copy, trait?)", anySort, Changes, "Switches a held copy on or, given a unit and a trait, all of its copies.", "")
	add("deactivate(copy, trait?)", anySort, Changes, "Switches a held copy off or, given a unit and a trait, all of its copies.", "")
	add("summon(unit, side?, ends?, rounds?, source?)", unitSort, Changes,
		"Brings a unit into the scene, on the summoner's side unless you say. One that is there already gives a fresh one from its sheet.", "")
	add("dismiss(unit, ends?, rounds?)", anySort, Changes, "Takes a unit out of the scene, for good or until it ends.", "")
	add("become(unit, sheet, ends?, rounds?)", unitSort, Changes,
		"Gives a unit another's sheet. It keeps its name, its states, what it has lost from each track, and the traits applied to it.", "")
	add("revert(unit)", anySort, Changes, "Gives a unit its own sheet back, less what it has lost in either form.", "")

	topic = "Actions"
	add("ask(question, default, from?, who?, secret?)", anySort, Asks, "A choice: a prompt when that unit is played by hand, and otherwise the default.", `ask("Duck?", true) → true`)
	add("say(text)", anySort, Says, "Tells the table something.", `say("Pow!")`)
	add("faces(step)", textSort, 0, "Inside say, the dice that a step rolled, like \"2, 4, 5\". It is empty if there were none.", "")
	add("modifiers(step)", textSort, 0, "Inside say, what changed a step, like \"Sharp +1, Tired -2\". It is empty if nothing did.", "")
	add("stop(reason?)", anySort, 0, "Ends the action, keeping what has happened. Its record's .stopped is the reason.", "")
	add("redo(step?)", anySort, Rolls|Opaque, "In a hook right after a step, works the step out again.", "")
	add("this_move()", anySort, 0, "In an action or a hook on it, that very action as a move, to keep and take later.", "")
	add("again(step = …)", anySort, anything|Opaque, "Short for take(this_move(), …): the same action once more, perhaps at another target.", "")
	add("can(call)", boolSort, 0, "Whether an action would be allowed, as far as can be told before any dice. It is false if a spend must fail, whatever is rolled.", "").Imagines = true
	add("moves(unit, target?)", listSort, 0,
		"The legal moves of a unit, or those aimed at one target. A move has .action, .actor, .target and .via, and any step of its action that needs no dice; a step that it lacks is none.", "")
	add("take(move, step = …)", anySort, anything|Opaque, "Makes a move, and gives its record. Named arguments change parameters or pin steps.", "")

	topic = "Fights"
	add("fight(scene?…)", anySort, anything|Opaque,
		"Plays a scene, or two or more lists of units, to the end, and gives .winner and .rounds. With no argument it finishes the fight under way.", "")
	add("begin(scene…)", anySort, anything|Opaque, "Starts a fight, as fight does, and stops before the first round.", "")
	add("advance()", anySort, anything|Opaque, "Plays the fight to the end of the next turn. It gives the unit that acted, or none once the fight is over.", "")
	add("fire(event, unit?)", anySort, anything|Opaque, "Makes an event happen, to every unit or just to one.", "")
	add("foes(unit)", listSort, 0, "The units on other sides that are still in.", "")
	add("allies(unit)", listSort, 0, "The other units on its side that are still in.", "")
	add("hold(unit)", anySort, Changes, "Saves a unit's turn for later, which sets its .holding. It lapses when its next turn comes.", "")
	add("resume(unit)", anySort, anything|Opaque, "Takes the turn that a unit is holding.", "")

	topic = "Questions and tests"
	add("chance(condition)", numberSort, 0, "The exact chance that a condition holds. The game is left as it was.", "chance(3d6 >= 13) → 7/27").Imagines = true
	add("mean(number)", numberSort, 0, "The exact average.", "mean(3d6) → 21/2").Imagines = true
	add("odds(expression)", listSort, 0, "Every outcome, as a list of records with .value and .chance.", "odds(d2)[1].chance → 1/2").Imagines = true
	add("why(expression)", textSort, 0, "Runs the expression, and gives an account of how its value came about.", "")
	add("fails(expression, words?)", boolSort, 0,
		"Runs the expression, and says whether a require or a spend refused it, with those words if you give some. What was refused is undone.", "fails(1 + 1) → false")
	add("fix_dice(faces…)", anySort, Changes, "Scripts the next faces. In a test, running out or leaving some unused is a failure.", "fix_dice(2, 4, 5); 3d6 → 11")
	add("fix_cards(cards…)", anySort, Changes, `Scripts the next cards, such as "QH" or "joker".`, "")
	return all
}
