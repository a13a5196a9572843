package bind

import (
	"slices"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/link"
	"github.com/cowl-lang/cowl/runtime/internal/luahook"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func (s *scope) luaBlock(e *lang.Lua, isStatement bool) *model.Node {
	chunk, err := luahook.Compile(e.Body, e.BodyPos)
	if err != nil {
		s.reportAt(err, e.Pos())
		return &model.Node{Syntax: e, Pos: e.Pos()}
	}
	if !isStatement && !chunk.Returns {
		s.errorf(e.Pos(), diag.Lua, "this lua block must give a value, but it never returns one").
			WithFix("end it with return and the value")
	}
	return s.script(chunk, e, isStatement)
}

func (s *scope) script(chunk *luahook.Chunk, syntax lang.Node, isStatement bool) *model.Node {
	n := node(model.Lua, syntax, model.OpenSort)
	n.Own = model.Opaque
	if chunk.Random {
		n.Own |= model.Rolls
	}
	for _, text := range chunk.Texts {
		s.mentions.Texts.Add(value.Text(text), diag.Pos{})
	}
	for _, field := range chunk.Fields {
		s.mentions.LuaFields[value.Fold(field)] = true
	}
	for _, free := range chunk.Names {
		name := lang.NameFrom(free.Pos, free.Text)
		switch free.Use {
		case luahook.Read:
			assigns := func(other luahook.Name) bool { return other.Use == luahook.Assign && other.Text == free.Text }
			isReadable := true
			if slices.ContainsFunc(chunk.Names, assigns) {
				isReadable = s.meansLocalOrStep(name)
			}
			if isReadable {
				n.Extra = append(n.Extra, s.name(name))
			} else {
				n.Extra = append(n.Extra, nil) // the assignment is reported
			}
		case luahook.Call:
			n.Extra = append(n.Extra, s.luaCall(name, isStatement))
		case luahook.Assign:
			n.Extra = append(n.Extra, s.luaStore(name, isStatement))
		}
	}
	n.Ref = &model.Script{Chunk: chunk, Names: n.Extra}
	return n
}

func (s *scope) luaCall(name *lang.Name, isStatement bool) *model.Node {
	n := node(model.Call, name, model.AnySort)
	callee := s.callee(name)
	n.Ref = &model.CallSite{Callee: callee, SeesRefusals: s.seesRefusals}
	if builtIn, ok := callee.(*model.BuiltIn); ok {
		n.Own = builtIn.Effects
		if builtIn.Has(model.Controls) {
			s.checkControl(builtIn, n, isStatement)
		} else if !builtIn.TakesValues() {
			s.errorf(name.Pos(), diag.Lua, "Lua cannot call %s", builtIn.Name()).
				WithFix("put the call in a define, and call that")
		}
	}
	return n
}

func (s *scope) luaStore(name *lang.Name, isStatement bool) *model.Node {
	n := s.change(name, nil, name)
	if n == nil {
		s.errorf(name.Pos(), diag.Lua, "Lua has no global variables here, so it cannot set %s", name.Text).
			WithFix("write local %s; to keep a value between calls, declare a state", name.Text)
	} else if !isStatement {
		s.errorf(name.Pos(), diag.Lua, "a lua block that gives a value cannot also change %s", name.Text).
			WithFix("write local %s", name.Text)
	}
	return n
}

// declareHelpers makes a define of each Lua helper function.
func (b *binder) declareHelpers() {
	typed := map[*model.Define]bool{}
	for _, helpers := range b.Program.Helpers {
		chunks, err := luahook.CompileHelpers(helpers.Body, helpers.Pos)
		b.reportAt(err, helpers.Pos)
		for _, chunk := range chunks {
			name := chunk.Defines[0]
			visibility := b.Program.VisibilityAt(name.Pos)
			heading := model.NewHeading(name.Text, model.Heading{Noun: "function", Pos: name.Pos})
			define := &model.Define{Heading: heading, Body: b.forwardRoutine()}
			define.Claim = link.Claim{Origin: link.User, Since: visibility.Layer}
			if visibility.BuiltIn {
				define.Origin = link.Original
			}
			sameAuthor := func(rival model.Callee) bool { return b.isBuiltInCallee(rival) == visibility.BuiltIn }
			rivals, exact := b.Calls.Find(name.Text, sameAuthor)
			if exact {
				rival, _ := rivals[0].(model.Declared)
				define, _ = rival.(*model.Define)
				if !typed[define] || !helpers.Typed {
					b.errorf(name.Pos, diag.Duplicate, "%s is declared twice", name.Text).
						WithNote(rival.Header().Pos, "first declared here")
					continue
				}
			} else {
				b.noteHiddenCallees(define)
				b.Calls.Add(name.Text, define)
				b.Defines = append(b.Defines, define)
			}
			define.Pos = name.Pos
			define.Params = nil
			typed[define] = helpers.Typed
			b.helpers[define] = chunk
			for slot, param := range chunk.Params {
				define.Params = append(define.Params, model.Param{Name: param, Slot: slot, Optional: true})
			}
		}
	}
}

// bindHelper makes the body of a helper: a Lua node whose Kids are its arguments.
func (b *binder) bindHelper(define *model.Define, chunk *luahook.Chunk) {
	s := b.newScope()
	s.size = len(define.Params)
	body := s.script(chunk, lang.NameFrom(define.Pos, define.Name()), true)
	for slot := range define.Params {
		body.Kids = append(body.Kids, &model.Node{Op: model.Local, Slot: slot})
	}
	s.finish(define.Body, body)
}

// IsDeclaration reports whether an item of typed code declares something, rather than being a statement to run.
func IsDeclaration(item lang.Item) bool {
	if eval, ok := item.(*lang.Eval); ok {
		block, isLua := eval.Expr.(*lang.Lua)
		return isLua && luahook.OnlyDefines(block.Body)
	}
	return link.IsDeclaration(item)
}
