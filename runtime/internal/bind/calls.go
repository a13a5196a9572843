package bind

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func (s *scope) call(e *lang.Call, isStatement bool) *model.Node {
	n := node(model.Call, e, model.AnySort)
	site := &model.CallSite{
		Callee:        s.callee(e.Callee),
		Names:         make([]string, len(e.Args)),
		InBuiltInText: s.Program.IsBuiltInText(e.Pos()),
		SeesRefusals:  s.seesRefusals,
	}
	args := slices.Clone(e.Args)
	for _, named := range e.Named {
		args = append(args, named.Value)
		site.Names = append(site.Names, s.Spelling(named.Name.Text, named.Name.Pos()))
	}
	if site.Callee == nil {
		return &model.Node{Syntax: e, Pos: e.Pos()}
	}
	blamed, fault := s.Match(site)
	if fault != nil {
		at := e.Pos()
		if blamed >= len(e.Args) {
			at = e.Named[blamed-len(e.Args)].Name.Pos()
		}
		s.reportAt(fault, at)
		return &model.Node{Syntax: e, Pos: e.Pos()}
	}
	n.Ref = site
	if builtIn, ok := site.Callee.(*model.BuiltIn); ok {
		s.builtInCall(n, builtIn, args, isStatement)
		return n
	}
	action, _ := site.Callee.(*model.Action)
	for i, arg := range args {
		want := model.AnyArg
		if action != nil && (site.Places[i] == model.ActorSlot || site.Places[i] == model.TargetSlot) {
			want = model.UnitArg
		}
		n.Kids = append(n.Kids, s.exprOfKind(arg, want, "unit"))
	}
	switch callee := site.Callee.(type) {
	case *model.Action:
		n.Known = model.Type{Sort: model.RecordSort, Of: callee}
	case *model.Sheet:
		n.Known = model.Type{Sort: model.UnitSort}
	}
	return n
}

func (s *scope) callee(e lang.Expr) model.Callee {
	name, ok := e.(*lang.Name)
	if !ok {
		n := s.exprOfKind(e, model.UnitArg, "sheet")
		if n.Op == model.NamedUnit {
			return n.Sheet()
		}
		if !isNone(n) {
			fault := s.errorf(e.Pos(), diag.Type, "this cannot be called").WithFix("to multiply, write * before the bracket")
			putAfter(fault, e, " * ")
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

// otherLanguages maps function names from other programming languages to Cowl's, for suggestions.
var otherLanguages = map[string]string{
	"len": "count", "length": "count", "size": "count", "print": "say", "str": "text",
	"int": "floor", "random": "pick", "sorted": "sort", "average": "mean", "avg": "mean",
}

// luaMath lists the functions of one number that only Lua has.
var luaMath = []string{"sqrt", "exp", "log", "log10", "sin", "cos", "tan", "asin", "acos", "atan"}

// Callee returns what a name calls. Both results are nil if another error already explains why nothing does.
func (r *Bound) Callee(name *lang.Name) (model.Callee, *diag.Diagnostic) {
	return r.findCallee(name, true)
}

func (r *Bound) findCallee(name *lang.Name, suggest bool) (model.Callee, *diag.Diagnostic) {
	visibility := r.Program.VisibilityAt(name.Pos())
	found, exact := r.Calls.FindKnown(name.Text, visibility, model.CalleeClaim, nil)
	builtIn := model.BuiltInNamed(name.Text)
	if builtIn != nil && !exact && (len(found) == 0 || !builtIn.Has(model.Yields)) {
		return builtIn, nil
	}
	if len(found) == 0 {
		found, _ = r.Calls.Find(name.Text, nil)
	}
	if !visibility.BuiltIn {
		found = link.Strongest(found, model.CalleeClaim)
	}
	switch len(found) {
	case 1:
		return found[0], nil
	case 0:
		fault := r.Program.Missing(name, "action or function")
		if suggest && fault != nil && fault.Code == diag.Unknown {
			fault.Suggest(name.Text, slices.Values(r.callableNames()))
			if ours, ok := otherLanguages[name.Text]; ok {
				fault.WithFix("did you mean %s?", ours)
			} else if slices.Contains(luaMath, name.Text) {
				fault.WithFix("Cowl's own numbers are exact, so use Lua for this, like lua { return math.%s(1) }", name.Text)
			}
		}
		return nil, fault
	}
	return nil, diag.New(name.Pos(), diag.Ambiguous, "%s could call %s or %s", name.Text, found[0].Name(), found[1].Name()).
		WithFix("spell it exactly; for a unit, put its noun and a dot in front")
}

func (r *Bound) callableNames() []string {
	names := slices.Collect(r.Calls.Spellings(nil))
	for _, builtIn := range model.BuiltIns {
		names = append(names, builtIn.Name())
	}
	return names
}

// builtInCall binds the arguments of a built-in, some of which are not ordinary values.
func (s *scope) builtInCall(n *model.Node, builtIn *model.BuiltIn, args []lang.Expr, isStatement bool) {
	site := n.Site()
	n.Known = model.Type{Sort: builtIn.Gives}
	n.Own = builtIn.Effects
	wasInSay, sawRefusals := s.inSay, s.seesRefusals
	s.seesRefusals = sawRefusals || builtIn.ID == model.FnFails || builtIn.Has(model.Imagines)
	s.inSay = s.inSay || builtIn.ID == model.FnSay
	for i, arg := range args {
		var param model.Param
		if place := site.Places[i]; place != model.Open && place < len(builtIn.Params) {
			param = builtIn.Params[place]
		}
		n.Kids = append(n.Kids, s.argument(arg, param))
	}
	s.inSay, s.seesRefusals = wasInSay, sawRefusals
	if builtIn.Has(model.Controls) {
		s.checkControl(builtIn, n, isStatement)
	}
	switch builtIn.ID {
	case model.FnFaces, model.FnModifiers, model.FnAdjustments:
		if !s.inSay || n.KidsByPlace()[0].Op != model.StepValue {
			s.errorf(n.Pos, diag.Misplaced, "%s tells how a step came about, and only inside say", builtIn.Name()).
				WithFix(`write it like say("rolls {%s(step)}")`, builtIn.Name())
		}
	case model.FnCan:
		if n.Kids[0].Action() == nil {
			s.errorf(n.Kids[0].Pos, diag.Type, "can takes a call of an action").WithFix("write it like can(attack(A, B))")
		}
	case model.FnRoll:
		if table, ok := n.Kids[0].Known.Of.(*model.Table); ok && n.Kids[0].Op == model.Const {
			n.Known = randomRowType(table)
			if table.Unrollable != nil {
				s.reportAt(table.NotRolled(), n.Kids[0].Pos)
			}
			s.warnOfGuessedOdds(table)
		} else {
			s.checkType(n.Kids[0], model.TextSort)
		}
	case model.FnPool:
		s.checkPool(n)
	case model.FnDraw:
		s.checkDraw(n)
	case model.FnRecord:
		s.checkRecord(n)
	case model.FnSummon:
		s.checkSummon(n, site)
	case model.FnApply:
		s.checkApply(n, site)
	}
}

func (s *scope) argument(arg lang.Expr, param model.Param) *model.Node {
	switch param.Takes {
	case model.NumberArg:
		return s.number(arg)
	case model.ListArg:
		return s.checkType(s.expr(arg), model.ListSort, model.TextSort)
	case model.OrderedArg:
		return s.ordered(arg)
	case model.ConditionArg:
		return s.condition(arg)
	case model.DeckArg:
		return s.dealtArgument(arg)
	case model.TrackArg:
		// A bare name cannot refer to a trait's own track, so the name is passed as a text.
		name, isBare := arg.(*lang.Name)
		if !isBare {
			break
		}
		isLocalOrStep := s.meansLocalOrStep(name)
		if !isLocalOrStep && s.namesTraitTrack(name) {
			s.mentions.Values[value.Fold(name.Text)] = true
			return constant(value.Text(s.Spelling(name.Text, name.Pos())), name)
		}
	}
	return s.exprOfKind(arg, param.Takes, param.Name)
}

func (s *scope) namesTraitTrack(name *lang.Name) bool {
	return s.traitTracks[name.Text] || s.traitTracks[s.Spelling(name.Text, name.Pos())]
}

func (s *scope) checkControl(builtIn *model.BuiltIn, n *model.Node, isStatement bool) {
	isRedo := builtIn.ID == model.FnRedo
	switch {
	case !isStatement && (isRedo || builtIn.ID == model.FnStop):
		s.errorf(n.Pos, diag.Misplaced, "%s gives no value", builtIn.Name()).WithFix("put it on a line of its own, inside an if")
	case !isRedo && s.action == nil:
		s.errorf(n.Pos, diag.Misplaced, "%s belongs in an action, or in a before or after hook", builtIn.Name())
	case isRedo && !s.mayRedo(n):
		s.errorf(n.Pos, diag.Misplaced, "a step can be redone only by a hook that comes right after it").
			WithFix("write it like after attack.dice { redo(dice) }")
	case isRedo:
		s.rule.Adjusts = true
	case builtIn.ID == model.FnExtra && s.rule != nil:
		s.rule.AddsExtra = true
	}
}

// mayRedo reports whether a call of redo is in an after hook of a step, and names no other step.
func (s *scope) mayRedo(call *model.Node) bool {
	if s.rule == nil || s.rule.Kind != model.After || s.rule.Slot < 0 {
		return false
	}
	return len(call.Kids) == 0 || call.Kids[0].Op == model.StepValue && call.Kids[0].Slot == s.rule.Slot
}

// checkSummon warns of a trait that summons a named unit. That works the first time, and then brings the same one back, wounds and all.
func (s *scope) checkSummon(n *model.Node, site *model.CallSite) {
	given := n.Kids[slices.Index(site.Places, 0)]
	isQuoted := strings.HasPrefix(given.Source(), `"`)
	if given.Op != model.NamedUnit || isQuoted || s.trait == nil || s.Program.IsBuiltInText(n.Pos) {
		return
	}
	name := given.Sheet().Name()
	warning := suspect(given.Pos, "this summons the same %s every time, who stays hurt or out from earlier fights", name)
	s.warn(warning.WithFix(`for a fresh one, write %s(); if that one individual is meant, write "%s"`, given.Source(), name))
}

// checkApply reports an option that the applied trait is known to lack.
func (s *scope) checkApply(n *model.Node, site *model.CallSite) {
	given := n.Kids[slices.Index(site.Places, 1)]
	trait, ok := given.Known.Of.(*model.Trait)
	if !ok {
		return
	}
	if trait.Dropped {
		s.missing(lang.NameFrom(given.Pos, trait.Name()), trait.Noun, nil)
		return
	}
	for i, name := range site.Names {
		if site.Places[i] == model.Open {
			_, fault := trait.Settable(name, true)
			if fault != nil {
				s.reportAt(fault, n.Kids[i].Pos)
			}
		}
	}
	if trait.Of != nil {
		n.Known = model.Type{Sort: model.HeldSort, Of: trait}
	}
}
