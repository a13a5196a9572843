package luahook

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/cowl-lang/cowl/lang/value"
)

// getterOf returns the function for owner[key], where what is how a message names the owner.
func getterOf(what string) *lua.LFunction {
	return builtin(func(s *Sandbox) int {
		switch owner := s.arg(1).(type) {
		case *table:
			return s.pushResults(s.get(owner, s.arg(2)))
		case *thing:
			return s.pushHostResult(s.host.Get(owner.value, s.toValue(s.arg(2))))
		}
		return s.noFields(what)
	})
}

// setterOf returns the function for owner[key] = value.
func setterOf(what string) *lua.LFunction {
	return builtin(func(s *Sandbox) int {
		switch owner := s.arg(1).(type) {
		case *table:
			s.set(owner, s.arg(2), s.arg(3))
		case *thing:
			s.check(s.host.Set(owner.value, s.toValue(s.arg(2)), s.toValue(s.arg(3))))
		default:
			s.noFields(what)
		}
		return 0
	})
}

func (s *Sandbox) noFields(what string) int {
	s.fail(luaError("%s is %s, so it has no field %.60s", what, describe(s.arg(1)), s.textOf(s.arg(2))))
	return 0
}

// methodOf returns the function for owner:name(…), whose first argument is the owner.
func methodOf(name string) *lua.LFunction {
	return builtin(func(s *Sandbox) int {
		var method lua.LValue
		switch owner := s.arg(1).(type) {
		case lua.LString:
			method = libraries["string"][name]
			if method == nil {
				s.fail(noMember("string", name))
			}
		case *table:
			method = s.get(owner, lua.LString(name))
		}
		if _, ok := method.(*lua.LFunction); !ok {
			s.fail(luaError("%s has no function %s to call with a colon", describe(s.arg(1)), name).
				WithFix("write the owner as an argument: %s(owner, …)", name))
		}
		args := s.state.GetTop()
		s.state.Insert(method, 1)
		s.callBack(args, lua.MultRet)
		return s.state.GetTop()
	})
}

var lengthOf = builtin(func(s *Sandbox) int {
	switch v := s.arg(1).(type) {
	case lua.LString:
		return s.pushInt(len(v))
	case *table:
		return s.pushInt(v.length())
	}
	s.fail(luaError("# needs a list or a text, but this is %s", describe(s.arg(1))))
	return 0
})

var countClosure = builtin(func(s *Sandbox) int {
	s.allocate(bytesPerClosure + bytesPerCapture*len(s.state.ToFunction(1).Upvalues))
	return 1
})

// loopNumber returns the start or end of a for loop as a number, which a text may spell.
var loopNumber = builtin(func(s *Sandbox) int {
	f, ok := s.asNumber(s.arg(1))
	if !ok {
		s.fail(luaError("a for loop counts from a number to a number, but this is %s", describe(s.arg(1))))
	}
	return s.pushResults(number(f))
})

var loopStep = builtin(func(s *Sandbox) int {
	step, ok := s.asNumber(s.arg(1))
	if !ok || step == 0 {
		s.fail(luaError("a for loop cannot count in steps of %s", describe(s.arg(1))))
	}
	return s.pushResults(number(step))
})

var checkIterator = builtin(func(s *Sandbox) int {
	if s.arg(1).Type() != lua.LTFunction {
		s.fail(luaError("for … in cannot go through %s as it stands", describe(s.arg(1))).
			WithFix("write for _, item in ipairs(list) do"))
	}
	return 1
})

var joinTexts = builtin(func(s *Sandbox) int {
	var room [bundleSize + 1]string
	parts := room[:s.state.GetTop()]
	for i := range parts {
		parts[i] = s.joinable(s.arg(i + 1))
	}
	return s.pushJoined(parts, "")
})

func (s *Sandbox) joinable(v lua.LValue) string {
	if !isTextLike(v) {
		s.fail(luaError("%s cannot be joined into a text", describe(v)).WithFix("write tostring(…) around it"))
	}
	return s.textOf(v)
}

func isTextLike(v lua.LValue) bool {
	return v.Type() == lua.LTString || v.Type() == lua.LTNumber || v.Type() == lua.LTUserData
}

// textOf is tostring. It never shows an address.
func (s *Sandbox) textOf(v lua.LValue) string {
	switch v := v.(type) {
	case lua.LNumber:
		const stepsPerNumeral = 4
		s.spend(stepsPerNumeral)
		return formatNumber(float64(v))
	case *lua.LFunction:
		return "function"
	}
	return v.String()
}

func (s *Sandbox) pushJoined(parts []string, separator string) int {
	size := len(separator) * max(len(parts)-1, 0)
	for _, part := range parts {
		size += len(part)
	}
	s.allocateText(size)
	return s.pushResults(lua.LString(strings.Join(parts, separator)))
}

var comparisons = map[string]*lua.LFunction{
	"==": comparison(func(s *Sandbox, a, b lua.LValue) bool { return s.equal(a, b) }),
	"~=": comparison(func(s *Sandbox, a, b lua.LValue) bool { return !s.equal(a, b) }),
	"<":  comparison(func(s *Sandbox, a, b lua.LValue) bool { return s.less(a, b) }),
	">":  comparison(func(s *Sandbox, a, b lua.LValue) bool { return s.less(b, a) }),
	"<=": comparison(func(s *Sandbox, a, b lua.LValue) bool { return s.less(a, b) || a == b }),
	">=": comparison(func(s *Sandbox, a, b lua.LValue) bool { return s.less(b, a) || a == b }),
}

func comparison(holds func(s *Sandbox, a, b lua.LValue) bool) *lua.LFunction {
	return builtin(func(s *Sandbox) int { return s.pushResults(lua.LBool(holds(s, s.arg(1), s.arg(2)))) })
}

// equal is Lua's ==, except that a thing compares as it does in the rules.
func (s *Sandbox) equal(a, b lua.LValue) bool {
	if _, ok := b.(*thing); ok {
		a, b = b, a
	}
	text, isText := b.(lua.LString)
	s.scan(len(text))
	self, isThing := a.(*thing)
	switch {
	case isThing && isText:
		s.spend(len(text)) // names are compared letter by letter
		return value.Equal(self.value, s.toText(text))
	case isThing && b.Type() == lua.LTUserData:
		return value.Equal(self.value, s.toValue(b))
	}
	return a == b
}

func (s *Sandbox) less(a, b lua.LValue) bool {
	switch x := a.(type) {
	case lua.LNumber:
		if y, ok := b.(lua.LNumber); ok {
			return x < y
		}
	case lua.LString:
		if y, ok := b.(lua.LString); ok {
			s.scan(min(len(x), len(y)))
			return x < y
		}
	}
	s.fail(noOrder(a.Type().String(), b.Type().String()))
	return false
}
