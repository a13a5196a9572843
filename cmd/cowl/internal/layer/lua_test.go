package layer

import (
	"strings"
	"testing"
)

func TestALuaFunctionSupersedesAnEarlierOneOfItsName(t *testing.T) {
	for _, earlier := range []string{
		"lua { local function f() return 111 end }",
		"lua { function f() return 111 end\n--[[\nfunction g() end ]] }",
		"lua { function f() return #'end function g' + 111 end }",
	} {
		text := Writer{}.Text([]string{earlier, "lua { function other() return 333 end }", "lua { function f() return 222 end }"})
		if strings.Contains(text, "111") || !strings.Contains(text, "222") || !strings.Contains(text, "333") {
			t.Errorf("after %s, the layer is:\n%s", earlier, text)
		}
	}
}
