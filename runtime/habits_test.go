package runtime_test

import (
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

func fixOf(t *testing.T, game *runtime.Game, code string) string {
	t.Helper()
	_, err := game.Eval(t.Context(), code)
	if err == nil {
		t.Fatalf("%s ran", code)
	}
	return diag.All(err)[0].Fix
}

// Each fix is run with scripted dice, and must give what the other roller gives for them.
func TestTheFixForAnotherRollersNotationMeansTheSame(t *testing.T) {
	for _, c := range []struct{ typed, faces, want string }{
		{"5d10cs>=8f1", "8, 10, 1, 7, 9", "2"},
		{"5d10>8f1", "8, 10, 1, 7, 9", "2"},
		{"5d10>8f<2", "8, 10, 2, 7, 3", "1"},
		{"3d10cs>8df<2 + 1", "8, 10, 2", "2"},
		{"1d20+6 dex save", "10", "16"},
		{"hit = 1d20 + 6 dex + 2 prof", "10", "18"},
		{"2d6[fire] + 1d4 [cold]", "1, 2, 3", "6"},
		{"/r 1d20+5 # Stealth", "10", "15"},
		{"!r 1d20+5 adv", "3, 12", "17"},
		{"d20 dis Stealth", "3, 12", "3"},
		{"roll 2d6", "3, 4", "7"},
		{"{1d20,1d6}kh1", "3, 5", "5"},
		{"{1d20+1, 1d6}kl1 + 2", "3, 5", "6"},
		{"{d4, d6, d8}kh2", "4, 1, 7", "11"},
		{"{d4, d6, d8}dh1", "4, 1, 7", "5"},
		{"{2d6+2d8}kh2", "6, 1, 7, 2", "13"},
		{"{d20, d12}>10", "10, 9", "1"},
		{"(1d4,1d6)kh1", "4, 2", "4"},
		{"2d6mi3", "1, 5", "8"},
		{"3d6ph1", "1, 5, 2", "3"},
		{"3d6sd", "1, 5, 2", "8"},
		{"3d6ms>10", "6, 5, 2", "3"},
		{"3d6even", "6, 5, 2", "2"},
		{"/r [[1d4]]d6", "2, 3, 4", "7"},
		{"4d6 drop lowest", "1, 5, 2, 3", "10"},
		{"3d6 kh2", "1, 5, 2", "7"},
		{"2 d6", "1, 5", "6"},
		{"2x 2d6+1", "1, 5, 2, 3", "[7, 6]"},
		{`output 2d6 named "hit"`, "1, 5", "6"},
		{"output [highest 2 of 3d6] + 1", "1, 5, 2", "8"},
		{"[middle 1 of 3d20]", "1, 15, 7", "7"},
		{"[lowest of d6 and d8 + 1]", "4, 1", "2"},
		{"output 2d[explode d6]", "6, 1, 2", "9"},
		{"[count {5, 6} in 3d6]", "5, 6, 2", "2"},
		{"[count 6 in 3d6]", "5, 6, 2", "1"},
		{"2@3d6", "5, 6, 2", "5"},
		{"{1,3}@3d6", "5, 6, 2", "8"},
		{"2d{0,1,5}", "3, 2", "6"},
		{"d20+2=12", "10", "true"},
	} {
		t.Run(c.typed, func(t *testing.T) {
			game := load(t, brawl).NewGame(runtime.Options{})
			fix := fixOf(t, game, c.typed)
			result, err := game.Eval(t.Context(), "fix_dice("+c.faces+")\n"+strings.TrimPrefix(fix, "write "))
			if err != nil || result.Value.String() != c.want {
				t.Errorf("the fix %q gave %v, %v; want %s", fix, result.Value, err, c.want)
			}
		})
	}
}

func TestAFixIsNotGuessed(t *testing.T) {
	game := load(t, brawl).NewGame(runtime.Options{})
	for typed, want := range map[string]string{
		"2d6=6":              "to compare the total, write 2d6 == 6; to count the dice that show that face, write 2d6cs6",
		"/r 4d6d1":           "leave out /r",
		"2d6 reroll ones":    "put a comma or a new line between two items",
		"3d6!=7 and nothing": "",
		"[d6, nothing] # x":  "",
	} {
		if got := fixOf(t, game, typed); got != want {
			t.Errorf("%s: got the fix %q, want %q", typed, got, want)
		}
	}
}
