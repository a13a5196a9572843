package bind

import (
	"maps"
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
)

// A Callee is an *Action, a *Define, a *Sheet or a *BuiltIn.
type Callee interface{ Name() string }

// A CallSite is a call with its arguments matched to their places.
type CallSite struct {
	Callee Callee
	// Places has one for each argument: an action's slot, a sheet's stat ID, or the index of a define's or built-in's parameter.
	// It is Open for a named argument that a built-in passes on.
	Places []int
	Names  []string // of the arguments; "" for those with none

	isBuiltIn bool // it is written in built-in rules, which know nothing of a user's parameters
}

// Open is the place of a named argument that is not one of a built-in's own, and of the name given to a fresh unit.
const Open = -1

func (s *scope) call(e *lang.Call, isStatement bool) *Node {
	n := node(Call, e, anySort)
	site := &CallSite{Callee: s.callee(e.Callee), Names: make([]string, len(e.Args)), isBuiltIn: s.isBuiltInText(e.Pos())}
	args := slices.Clone(e.Args)
	for _, named := range e.Named {
		args, site.Names = append(args, named.Value), append(site.Names, s.Spelling(named.Name.Text, named.Name.Pos()))
	}
	if site.Callee == nil {
		return &Node{Syntax: e, Pos: e.Pos()}
	}
	if blamed, fault := s.Match(site); fault != nil {
		at := e.Pos()
		if blamed >= len(e.Args) {
			at = e.Named[blamed-len(e.Args)].Name.Pos()
		}
		s.reportAt(fault, at)
		return &Node{Syntax: e, Pos: e.Pos()}
	}
	n.Ref = site
	if builtIn, ok := site.Callee.(*BuiltIn); ok {
		s.builtInCall(n, builtIn, args, isStatement)
		return n
	}
	action, _ := site.Callee.(*Action)
	for i, arg := range args {
		want := ""
		if action != nil && (site.Places[i] == ActorSlot || site.Places[i] == TargetSlot) {
			want = "unit"
		}
		n.Kids = append(n.Kids, s.wanting(arg, want))
	}
	switch callee := site.Callee.(type) {
	case *Action:
		n.known = Type{recordSort, callee}
	case *Sheet:
		n.known = Type{sort: unitSort}
	}
	return n
}

func (s *scope) callee(e lang.Expr) Callee {
	name, ok := e.(*lang.Name)
	if !ok {
		if n := s.wanting(e, "sheet"); n.Op == NamedUnit {
			sheet, _ := n.Ref.(*Sheet)
			return sheet
		} else if n.Op != Const || !n.Value.IsNone() {
			s.errorf(e.Pos(), diag.Type, "this cannot be called").WithFix("to multiply, write * before the bracket")
		}
		return nil
	}
	callee, fault := s.findCallee(name, len(s.faults) < link.MostSuggestions)
	if fault != nil {
		s.faults = append(s.faults, fault)
	}
	s.incomplete = s.incomplete || callee == nil
	return callee
}

// otherLanguages maps the names that people bring with them to ours.
var otherLanguages = map[string]string{"len": "count", "length": "count", "size": "count", "print": "say", "str": "text",
	"int": "floor", "random": "pick", "sorted": "sort", "average": "mean", "avg": "mean"}

// Callee returns what a name calls. Both results are nil if another error already explains why nothing does.
func (r *Rules) Callee(name *lang.Name) (Callee, *diag.Diagnostic) { return r.findCallee(name, true) }

func (r *Rules) findCallee(name *lang.Name, suggest bool) (Callee, *diag.Diagnostic) {
	sight := r.Program.SightOf(name.Pos())
	found, exact := r.Calls.FindKnown(name.Text, sight, calleeClaim, nil)
	if builtIn := builtIns[name.Text]; builtIn != nil && !exact {
		return builtIn, nil
	}
	if len(found) == 0 {
		found, _ = r.Calls.Find(name.Text, nil)
	}
	if !sight.BuiltIn {
		found = link.Strongest(found, calleeClaim)
	}
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		fault := r.Program.Missing(name, "action or function")
		if suggest && fault != nil && fault.Code == diag.Unknown {
			fault.Suggest(name.Text, slices.Values(slices.AppendSeq(slices.Collect(r.Calls.Spellings(nil)), maps.Keys(builtIns))))
			if ours, ok := otherLanguages[name.Text]; ok {
				fault.WithFix("did you mean %s?", ours)
			}
		}
		return nil, fault
	}
	return nil, diag.New(name.Pos(), diag.Ambiguous, "%s could call %s or %s", name.Text, found[0].Name(), found[1].Name()).
		WithFix("spell it exactly; for a unit, put its noun and a dot in front")
}

// Match fills in site.Places. On a fault it also returns which argument is to blame, or -1.
func (r *Rules) Match(site *CallSite) (blamed int, fault *diag.Diagnostic) {
	params, others := r.signature(site.Callee)
	builtIn, _ := site.Callee.(*BuiltIn)
	if site.isBuiltIn && slices.ContainsFunc(params, Param.isUsersOptional) {
		params = slices.DeleteFunc(slices.Clone(params), Param.isUsersOptional)
	}
	site.Places = make([]int, len(site.Names))
	for i, name := range site.Names {
		var place int
		param := paramIndex(params, name)
		switch {
		case name == "" && builtIn != nil && builtIn.Repeats:
			place = i
		case name == "" && i >= len(params):
			return -1, argumentFault(site, "%s takes %d, not %d, before any named ones", site.Callee.Name(), len(params), count(site.Names, ""))
		case name == "":
			place = params[i].Slot
		case param >= 0:
			place = params[param].Slot
		default:
			if place, fault = others(name); fault != nil {
				return i, fault
			}
		}
		if place != Open && slices.Contains(site.Places[:i], place) || name != "" && slices.Contains(site.Names[:i], name) {
			return i, argumentFault(site, "%s is given twice", name)
		}
		site.Places[i] = place
	}
	for _, param := range params {
		if !param.Optional && !slices.Contains(site.Places, param.Slot) {
			return -1, argumentFault(site, "%s needs a value for %s", site.Callee.Name(), param.Name)
		}
	}
	return -1, nil
}

func (p Param) isUsersOptional() bool { return p.isUsers && p.Optional }

// paramIndex finds a parameter by a name that Spelling gave, or returns -1.
func paramIndex(params []Param, name string) int {
	index := slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
	if plain, isBuiltIn := link.CutBuiltIn(name); isBuiltIn && index < 0 {
		return paramIndex(params, plain)
	}
	return index
}

func count(names []string, name string) int {
	return len(names) - len(slices.DeleteFunc(slices.Clone(names), func(n string) bool { return n == name }))
}

func argumentFault(site *CallSite, format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Arguments, format, args...).WithFix("it is called like this: %s", Signature(site.Callee))
}

// signature returns a callee's parameters, and how it places any other named argument.
func (r *Rules) signature(callee Callee) (params []Param, others func(string) (int, *diag.Diagnostic)) {
	unknown := func(name, what string, names []string) (int, *diag.Diagnostic) {
		return 0, diag.New(diag.Pos{}, diag.Unknown, "%s has no %s called %s", callee.Name(), what, name).
			WithFix("it is called like this: %s", Signature(callee)).Suggest(name, slices.Values(names))
	}
	switch callee := callee.(type) {
	case *Action:
		return callee.Params, func(name string) (int, *diag.Diagnostic) {
			if slot := callee.Slot(name); slot >= 0 && slot != StoppedSlot {
				return slot, nil
			}
			return unknown(name, "parameter or step", callee.Shape.Names())
		}
	case *Sheet:
		return nil, func(name string) (int, *diag.Diagnostic) {
			if stat := r.Member(name).Stat; stat != nil && callee.Of.Specs[stat.ID] != nil {
				return stat.ID, nil
			} else if plain, _ := link.CutBuiltIn(name); plain == "name" {
				return Open, nil
			}
			return unknown(name, "stat", namesOf(callee.Of.Stats))
		}
	case *Define:
		params = callee.Params
	case *BuiltIn:
		if params = callee.Params; callee.PassesOn {
			return params, func(string) (int, *diag.Diagnostic) { return Open, nil }
		}
	}
	return params, func(name string) (int, *diag.Diagnostic) { return unknown(name, "parameter", nil) }
}

// Signature returns how a callee is called.
func Signature(callee Callee) string {
	var params []Param
	switch callee := callee.(type) {
	case *BuiltIn:
		return callee.Signature
	case *Sheet:
		return Word(callee.name) + "(stat = value, …)"
	case *Action:
		params = callee.Params
	case *Define:
		params = callee.Params
	}
	text := ""
	for i, param := range params {
		if i > 0 {
			text += ", "
		}
		if text += param.Name; param.Optional {
			text += "?"
		}
	}
	return Word(callee.Name()) + "(" + text + ")"
}

// builtInCall binds the arguments of a built-in, some of which are not ordinary values.
func (s *scope) builtInCall(n *Node, builtIn *BuiltIn, args []lang.Expr, isStatement bool) {
	site, _ := n.Ref.(*CallSite)
	n.known, n.own = Type{sort: builtIn.gives}, builtIn.Effects
	if builtIn.Hosted {
		n.known.sort = openSort // only the host knows what fields it has
	}
	wasInSay := s.inSay
	s.inSay = s.inSay || builtIn.name == "say"
	for i, arg := range args {
		want := ""
		if place := site.Places[i]; place != Open && place < len(builtIn.Params) {
			want = builtIn.Params[place].Name
		}
		n.Kids = append(n.Kids, s.argument(arg, want))
	}
	s.inSay = wasInSay
	switch builtIn.name {
	case "stop", "redo", "again", "this_move":
		s.checkControl(builtIn, n, isStatement)
	case "faces", "modifiers":
		if !s.inSay || n.Kids[0].Op != StepValue {
			s.errorf(n.Pos, diag.Misplaced, "%s tells how a step came about, and only inside say", builtIn.name).
				WithFix(`write it like say("rolls {%s(step)}")`, builtIn.name)
		}
	case "can":
		if inner, ok := n.Kids[0].Ref.(*CallSite); !ok || !isAction(inner.Callee) {
			s.errorf(n.Kids[0].Pos, diag.Type, "can takes a call of an action").WithFix("write it like can(attack(A, B))")
		}
	case "roll":
		if table, ok := n.Kids[0].known.of.(*Table); ok && n.Kids[0].Op == Const {
			if n.known = table.rowType(); !table.Rolled && table.Table != nil {
				s.reportAt(table.NotRolled(), n.Kids[0].Pos)
			}
		} else {
			s.need(n.Kids[0], textSort)
		}
	case "apply":
		s.checkApply(n, site)
	case "fight":
		n.known.sort = anySort
	}
}

func isAction(callee Callee) bool {
	_, ok := callee.(*Action)
	return ok
}

func (s *scope) argument(arg lang.Expr, want string) *Node {
	switch want {
	case "number", "low", "high", "count", "sides", "amount", "rounds":
		return s.number(arg)
	case "list":
		return s.need(s.expr(arg), listSort, textSort)
	case "values":
		return s.ordered(arg)
	case "condition":
		return s.condition(arg)
	case "track":
		// A trait's own track has no bare name to pass, so its word stands for itself.
		if name, ok := arg.(*lang.Name); ok && s.findLocal(name.Text) == nil && s.stepSlot(name) < 0 && s.namesTraitTrack(name) {
			s.readValues[value.Fold(name.Text)] = true
			return constant(value.Text(s.Spelling(name.Text, name.Pos())), name)
		}
	}
	return s.wanting(arg, want)
}

func (s *scope) namesTraitTrack(name *lang.Name) bool {
	return s.traitTracks[name.Text] || s.traitTracks[s.Spelling(name.Text, name.Pos())]
}

func (s *scope) checkControl(builtIn *BuiltIn, n *Node, isStatement bool) {
	isRedo := builtIn.name == "redo"
	switch {
	case !isStatement && (isRedo || builtIn.name == "stop"):
		s.errorf(n.Pos, diag.Misplaced, "%s gives no value", builtIn.name).WithFix("put it on a line of its own, inside an if")
	case !isRedo && s.action == nil:
		s.errorf(n.Pos, diag.Misplaced, "%s belongs in an action, or in a before or after hook", builtIn.name)
	case isRedo && (s.rule == nil || s.rule.Kind != After || s.rule.Slot < 0 || len(n.Kids) > 0 && (n.Kids[0].Op != StepValue || n.Kids[0].Slot != s.rule.Slot)):
		s.errorf(n.Pos, diag.Misplaced, "a step can be redone only by a hook that comes right after it").
			WithFix("write it like after attack.dice { redo(dice) }")
	case isRedo:
		s.rule.Adjusts = true
	}
}

// checkApply reports an option that the trait plainly lacks.
func (s *scope) checkApply(n *Node, site *CallSite) {
	given := n.Kids[slices.Index(site.Places, 1)]
	trait, ok := given.known.of.(*Trait)
	if !ok {
		return
	}
	if trait.Dropped {
		s.missing(lang.NameFrom(given.Pos, trait.name), trait.Noun, nil)
		return
	}
	for i, name := range site.Names {
		if site.Places[i] == Open {
			_, fault := trait.Settable(name, true)
			if fault != nil {
				s.reportAt(fault, n.Kids[i].Pos)
			}
		}
	}
	if trait.Of != nil {
		n.known = Type{heldSort, trait}
	}
}
