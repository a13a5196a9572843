package model

// A BuiltInID tells one built-in from the others.
type BuiltInID uint8

// The built-ins, in the order of the manual.
const (
	FnHosted BuiltInID = iota // any of the host's functions

	FnFloor
	FnCeil
	FnRound
	FnAbs
	FnMin
	FnMax
	FnClamp
	FnPow
	FnSum
	FnCount
	FnAny
	FnAll
	FnFirst
	FnLast
	FnSort
	FnHighest
	FnLowest
	FnReverse
	FnUnique
	FnWithout
	FnPosition
	FnFlatten
	FnText
	FnUpper
	FnLower
	FnCapitalize
	FnJoin
	FnSigned
	FnDecimal
	FnPlural
	FnRecord

	FnPool
	FnRoll
	FnPick
	FnDraw
	FnShuffle
	FnCard
	FnKeys

	FnHas
	FnLevel
	FnHeld
	FnTraits
	FnUnits
	FnIs
	FnSpend
	FnApply
	FnRemove
	FnActivate
	FnDeactivate
	FnSummon
	FnDismiss
	FnBecome
	FnRevert

	FnAsk
	FnSay
	FnFaces
	FnModifiers
	FnAdjustments
	FnStop
	FnRedo
	FnThisMove
	FnAgain
	FnExtra
	FnCan
	FnMoves
	FnTake

	FnFight
	FnBegin
	FnAdvance
	FnFire
	FnFoes
	FnAllies
	FnHold
	FnResume

	FnChance
	FnMean
	FnOdds
	FnWhy
	FnFails
	FnFixDice
	FnFixCards

	BuiltInCount
)

const (
	plainTopic     = "Numbers, lists and texts"
	chanceTopic    = "Chance"
	unitsTopic     = "Units and traits"
	actionsTopic   = "Actions"
	fightsTopic    = "Fights"
	questionsTopic = "Questions and tests"
	hostTopic      = "From the host"
)

const anything = Rolls | Asks | Changes | Says | Opaque

// builtInTable describes each built-in. One that needs no game is written in package stdlib. Any other is added to
// the thread's Builtins by the package that it belongs with: eval, units, resolve or fight.
var builtInTable = [BuiltInCount]BuiltIn{
	FnFloor:      plain("floor", NumberArg),
	FnCeil:       plain("ceil", NumberArg),
	FnRound:      plain("round", NumberArg),
	FnAbs:        plain("abs", NumberArg),
	FnMin:        plain("min", OrderedArg),
	FnMax:        plain("max", OrderedArg),
	FnClamp:      plain("clamp", NumberArg, NumberArg, NumberArg),
	FnPow:        plain("pow", NumberArg, AnyArg),
	FnSum:        plain("sum", ListArg),
	FnCount:      plain("count", ListArg, AnyArg),
	FnAny:        plain("any", ListArg),
	FnAll:        plain("all", ListArg),
	FnFirst:      plain("first", ListArg, NumberArg),
	FnLast:       plain("last", ListArg, NumberArg),
	FnSort:       plain("sort", ListArg, AnyArg),
	FnHighest:    plain("highest", ListArg, AnyArg),
	FnLowest:     plain("lowest", ListArg, AnyArg),
	FnReverse:    plain("reverse", ListArg),
	FnUnique:     plain("unique", ListArg),
	FnWithout:    plain("without", ListArg, AnyArg),
	FnPosition:   plain("position", ListArg, AnyArg),
	FnFlatten:    plain("flatten", ListArg),
	FnText:       plain("text", AnyArg),
	FnUpper:      plain("upper", AnyArg),
	FnLower:      plain("lower", AnyArg),
	FnCapitalize: plain("capitalize", AnyArg),
	FnJoin:       plain("join", ListArg, AnyArg, AnyArg),
	FnSigned:     plain("signed", NumberArg),
	FnDecimal:    plain("decimal", NumberArg, AnyArg),
	FnPlural:     plain("plural", NumberArg, AnyArg, AnyArg),
	FnRecord: {
		Signature: "record(name = …)",
		Topic:     plainTopic, Gives: RecordSort, Flags: Yields,
		About:   "A record with these fields, in this order.",
		Example: "record(dice = 11, total = 14).total → 14",
	},

	FnPool: {
		Signature: "pool(count, sides?)", takes: []ArgKind{AnyArg, NumberArg},
		Topic: chanceTopic, Gives: ListSort, Effects: Rolls,
		About:   `Rolls dice and gives their faces, highest first. Given any dice term in a text, as in pool("8d6!"), it gives the faces that the term keeps.`,
		Example: "pool(3, 6)",
	},
	FnRoll: {
		Signature: "roll(dice)", takes: []ArgKind{AnyArg},
		Topic: chanceTopic, Effects: Rolls | Opaque,
		About:   "Rolls a table and gives the row, or rolls the dice that a text names.",
		Example: `roll("2d6+1")`,
	},
	FnPick: {
		Signature: "pick(list, count?, weights?)", takes: []ArgKind{ListArg, NumberArg, ListArg},
		Topic: chanceTopic, Effects: Rolls,
		About:   "Takes one item at random. With a count, a list of that many, and no item twice. With a list of weights, one for each item, heavier ones are likelier.",
		Example: `pick(["rope", "gem"], weights = [3, 1])`,
	},
	FnDraw: {
		Signature: "draw(deck)", takes: []ArgKind{DeckArg},
		Topic: chanceTopic, Effects: Rolls | Changes | Opaque, Flags: KeepsTraits,
		About: "Takes a card, which has .rank (2 to 14), .suit, .color and .joker, or a row of a table. The deck's or table's .left is how many remain.",
	},
	FnShuffle: {
		Signature: "shuffle(deck, except?)", takes: []ArgKind{DeckArg, AnyArg},
		Topic: chanceTopic, Effects: Changes, Flags: KeepsTraits,
		About: "Puts the drawn cards or rows back, but for a list of those still in use.",
	},
	FnCard: {
		Signature: "card(text)", takes: []ArgKind{AnyArg},
		Topic:   chanceTopic,
		About:   "A card by its name.",
		Example: `card("QH").rank → 12`,
	},
	FnKeys: {
		Signature: "keys(table)", takes: []ArgKind{TableArg},
		Topic: chanceTopic, Gives: ListSort,
		About: "The keys of a table's rows. A range gives its low end.",
	},

	FnHas: {
		Signature: "has(holder, trait)", takes: []ArgKind{UnitArg, TraitArg},
		Topic: unitsTopic, Gives: BoolSort,
		About: "Whether a unit holds the trait, switched on, or a held copy has the facet.",
	},
	FnLevel: {
		Signature: "level(holder, trait)", takes: []ArgKind{UnitArg, TraitArg},
		Topic: unitsTopic, Gives: NumberSort,
		About: "The level of the highest copy that is on, or 0.",
	},
	FnHeld: {
		Signature: "held(holder, trait)", takes: []ArgKind{UnitArg, TraitArg},
		Topic: unitsTopic,
		About: "The highest copy that is on; failing that one that is off; or none.",
	},
	FnTraits: {
		Signature: "traits(holder, trait?)", takes: []ArgKind{UnitArg, TraitArg},
		Topic: unitsTopic, Gives: ListSort,
		About: "A unit's held copies, on or off: all of them, or those of one noun or trait. Given only a noun, every trait declared with it.",
	},
	FnUnits: {
		Signature: "units(noun?)", takes: []ArgKind{NounArg},
		Topic: unitsTopic, Gives: ListSort,
		About: "Every unit of a noun, or of all nouns: the named ones, then the others in the scene.",
	},
	FnIs: {
		Signature: "is(value, kind)", takes: []ArgKind{AnyArg, AnyArg},
		Topic: unitsTopic, Gives: BoolSort,
		About: "Whether a unit, held copy, trait, move or action is of a noun, or is or extends a sheet, trait or action.",
	},
	FnSpend: {
		Signature: "spend(holder, track, amount?)", takes: []ArgKind{UnitArg, TrackArg, NumberArg},
		Topic: unitsTopic, Effects: Changes, Flags: KeepsTraits,
		About: "Takes 1, or the amount, from a track of a unit or held copy. It refuses if there is too little.",
	},
	FnApply: {
		Signature: "apply(holder, trait, ends?, rounds?, source?, option = …)", takes: []ArgKind{UnitArg, TraitArg, EventArg, NumberArg, AnyArg},
		Topic: unitsTopic, Effects: Changes | Opaque,
		About: "Gives a unit a trait, or a copy of a held one, and returns the held copy. It lasts until an event, until another held copy goes, or for some rounds. Named arguments set its level, options and states.",
	},
	FnRemove: {
		Signature: "remove(copy, trait?)", takes: []ArgKind{AnyArg, TraitArg},
		Topic: unitsTopic, Effects: Changes | Opaque,
		About: "Takes away a held copy or, given a unit and a trait, all of its copies.",
	},
	FnActivate: {
		Signature: "activate(copy, trait?)", takes: []ArgKind{AnyArg, TraitArg},
		Topic: unitsTopic, Effects: Changes,
		About: "Switches a held copy on or, given a unit and a trait, all of its copies.",
	},
	FnDeactivate: {
		Signature: "deactivate(copy, trait?)", takes: []ArgKind{AnyArg, TraitArg},
		Topic: unitsTopic, Effects: Changes,
		About: "Switches a held copy off or, given a unit and a trait, all of its copies.",
	},
	FnSummon: {
		Signature: "summon(unit, side?, ends?, rounds?, source?)", takes: []ArgKind{UnitArg, AnyArg, EventArg, NumberArg, AnyArg},
		Topic: unitsTopic, Gives: UnitSort, Effects: Changes,
		About: "Brings a unit into the scene, on the summoner's side unless you say. summon(Wolf()) brings a fresh one. " +
			"summon(Wolf) brings that individual with its wounds or, if it is there already, a fresh one.",
	},
	FnDismiss: {
		Signature: "dismiss(unit, ends?, rounds?)", takes: []ArgKind{UnitArg, EventArg, NumberArg},
		Topic: unitsTopic, Effects: Changes,
		About: "Takes a unit out of the scene, for good or until it ends.",
	},
	FnBecome: {
		Signature: "become(unit, sheet, ends?, rounds?)", takes: []ArgKind{UnitArg, UnitArg, EventArg, NumberArg},
		Topic: unitsTopic, Gives: UnitSort, Effects: Changes,
		About: "Gives a unit another's sheet. It keeps its name, its states, what it has lost from each track, and the traits applied to it.",
	},
	FnRevert: {
		Signature: "revert(unit)", takes: []ArgKind{UnitArg},
		Topic: unitsTopic, Effects: Changes,
		About: "Gives a unit its own sheet back, less what it has lost in either form.",
	},

	FnAsk: {
		Signature: "ask(question, default, from?, who?, secret?, several?, stands?)",
		takes:     []ArgKind{AnyArg, AnyArg, AnyArg, UnitArg, AnyArg, ConditionArg, ConditionArg},
		Topic:     actionsTopic, Effects: Asks,
		About:   "A choice: a prompt when that unit is played by hand, and otherwise the default. With several, it is a list of any of the choices. With stands, a player is asked once a scene.",
		Example: `ask("Duck?", true) → true`,
	},
	FnSay: {
		Signature: "say(text)", takes: []ArgKind{AnyArg},
		Topic: actionsTopic, Effects: Says,
		About:   "Tells the table something.",
		Example: `say("Pow!")`,
	},
	FnFaces: {
		Signature: "faces(step)", takes: []ArgKind{AnyArg},
		Topic: actionsTopic, Gives: TextSort, Flags: ReadsCode,
		About: "Inside say, the dice that a step rolled, like \"2, 4, 5\". It is empty if there were none.",
	},
	FnModifiers: {
		Signature: "modifiers(step)", takes: []ArgKind{AnyArg},
		Topic: actionsTopic, Gives: TextSort, Flags: ReadsCode,
		About: "Inside say, what changed a step, like \"Sharp +1, Tired -2\". It is empty if nothing did.",
	},
	FnAdjustments: {
		Signature: "adjustments(step, from?)", takes: []ArgKind{AnyArg, NumberArg},
		Topic: actionsTopic, Gives: TextSort, Flags: ReadsCode,
		About: "Inside say, the amounts that lead from a number to the step's value, like \"Sharp +1, Tired -2\", so that a sum adds up whatever changed the step. Without a number, it starts from the step's dice.",
	},
	FnStop: {
		Signature: "stop(reason?)", takes: []ArgKind{AnyArg},
		Topic: actionsTopic, Flags: Controls,
		About: "Ends the action, keeping what has happened. Its record's .stopped is the reason.",
	},
	FnRedo: {
		Signature: "redo(step?)", takes: []ArgKind{AnyArg},
		Topic: actionsTopic, Effects: Rolls | Opaque, Flags: Controls,
		About: "In a hook right after a step, works the step out again.",
	},
	FnThisMove: {
		Signature: "this_move()",
		Topic:     actionsTopic, Flags: Controls,
		About: "In an action or a hook on it, that very action as a move, to keep and take later.",
	},
	FnAgain: {
		Signature: "again(step = …)",
		Topic:     actionsTopic, Effects: anything, Flags: Controls,
		About: "Short for take(this_move(), …): the same action once more, perhaps at another target.",
	},
	FnExtra: {
		Signature: "extra(step = …)",
		Topic:     actionsTopic, Effects: anything, Flags: Controls | Yields,
		About: "Like again, but it adds up: a hook that calls it does not fire on an action that again or extra made.",
	},
	FnCan: {
		Signature: "can(call)", takes: []ArgKind{AnyArg},
		Topic: actionsTopic, Gives: BoolSort, Flags: Imagines,
		About: "Whether an action would be allowed, as far as can be told before any dice. It is false if a spend must fail, whatever is rolled. It may miss a require in an action that this one calls.",
	},
	FnMoves: {
		Signature: "moves(unit, target?, legal?)", takes: []ArgKind{UnitArg, UnitArg, ConditionArg},
		Topic: actionsTopic, Gives: ListSort,
		About: "The legal moves of a unit, or those aimed at one target. A move has .action, .actor, .target, .via, its choices, and any step of its action that needs no dice; a step that it lacks is none. With legal = false, it also lists those that would be refused.",
	},
	FnTake: {
		Signature: "take(move, step = …)", takes: []ArgKind{AnyArg},
		Topic: actionsTopic, Effects: anything,
		About: "Makes a move, and gives its record. Named arguments change parameters or pin steps.",
	},

	FnFight: {
		Signature: "fight(scene?…)", takes: []ArgKind{SceneArg},
		Topic: fightsTopic, Effects: anything,
		About: "Plays a scene, or two or more lists of units, to the end, and gives .winner and .rounds. With no argument it finishes the fight under way.",
	},
	FnBegin: {
		Signature: "begin(scene…)", takes: []ArgKind{SceneArg},
		Topic: fightsTopic, Effects: anything,
		About: "Starts a fight, as fight does, and stops before the first round.",
	},
	FnAdvance: {
		Signature: "advance()",
		Topic:     fightsTopic, Effects: anything,
		About: "Plays the fight to the end of the next turn. It gives the unit that acted, or none once the fight is over.",
	},
	FnFire: {
		Signature: "fire(event, unit?)", takes: []ArgKind{EventArg, UnitArg},
		Topic: fightsTopic, Effects: anything,
		About: "Makes an event happen, to every unit or just to one.",
	},
	FnFoes: {
		Signature: "foes(unit)", takes: []ArgKind{UnitArg},
		Topic: fightsTopic, Gives: ListSort,
		About: "The units on other sides that are still in, but for bystanders.",
	},
	FnAllies: {
		Signature: "allies(unit)", takes: []ArgKind{UnitArg},
		Topic: fightsTopic, Gives: ListSort,
		About: "The other units on its side that are still in.",
	},
	FnHold: {
		Signature: "hold(unit)", takes: []ArgKind{UnitArg},
		Topic: fightsTopic, Effects: Changes,
		About: "Saves a unit's turn for later, which sets its .holding. It lapses when its next turn comes.",
	},
	FnResume: {
		Signature: "resume(unit)", takes: []ArgKind{UnitArg},
		Topic: fightsTopic, Effects: anything,
		About: "Takes the turn that a unit is holding.",
	},

	FnChance: {
		Signature: "chance(condition)", takes: []ArgKind{ConditionArg},
		Topic: questionsTopic, Gives: NumberSort, Flags: Imagines,
		About:   "The exact chance that a condition holds. The game is left as it was.",
		Example: "chance(3d6 >= 13) → 7/27",
	},
	FnMean: {
		Signature: "mean(number)", takes: []ArgKind{NumberArg},
		Topic: questionsTopic, Gives: NumberSort, Flags: Imagines,
		About:   "The exact average.",
		Example: "mean(3d6) → 21/2",
	},
	FnOdds: {
		Signature: "odds(expression)", takes: []ArgKind{AnyArg},
		Topic: questionsTopic, Gives: ListSort, Flags: Imagines,
		About:   "Every outcome, as a list of records with .value and .chance.",
		Example: "odds(d2)[1].chance → 1/2",
	},
	FnWhy: {
		Signature: "why(expression)", takes: []ArgKind{AnyArg},
		Topic: questionsTopic, Gives: TextSort, Flags: ReadsCode,
		About: "Runs the expression, and gives an account of how its value came about.",
	},
	FnFails: {
		Signature: "fails(expression, words?)", takes: []ArgKind{AnyArg, AnyArg},
		Topic: questionsTopic, Gives: BoolSort, Flags: ReadsCode,
		About:   "Runs the expression, and says whether a require or a spend refused it, with those words if you give some. What was refused is undone.",
		Example: "fails(1 + 1) → false",
	},
	FnFixDice: {
		Signature: "fix_dice(faces…)", takes: []ArgKind{AnyArg},
		Topic: questionsTopic, Effects: Changes,
		About:   "Scripts the next faces. In a test, running out or leaving some unused is a failure.",
		Example: "fix_dice(2, 4, 5); 3d6 → 11",
	},
	FnFixCards: {
		Signature: "fix_cards(cards…)", takes: []ArgKind{AnyArg},
		Topic: questionsTopic, Effects: Changes,
		About: `Scripts the next cards, such as "QH" or "joker".`,
	},
}
