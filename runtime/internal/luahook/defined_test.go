package luahook

import (
	"slices"
	"testing"
)

func TestDefinedListsOnlyRealDefinitions(t *testing.T) {
	got := Defined(`-- function ghost() would be slower
function twice(x) local function inner() return "function fake" end return 2 * x end
local function half(x) return x / 2 end`)
	if want := []string{"half", "twice"}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}
