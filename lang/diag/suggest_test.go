package diag_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
)

func TestOnlyALikelyMeaningIsSuggested(t *testing.T) {
	known := strings.Fields("dose sort size level DoctorDusk DoctorDawn ServitorSidekick sidekick_of Strength attack_dice Armor heal")
	for typed, want := range map[string]string{
		"Dusk": "DoctorDusk", "Sidekick": "ServitorSidekick", "Doctor": "DoctorDawn or DoctorDusk", "Str": "Strength",
		"Doctor Dusc": "DoctorDusk", "sise": "size", "lveel": "level", "Armour": "Armor", "atack_dise": "attack_dice",
		"sqrt": "", "Dust": "", "deal": "", "Farmer": "", "Kick": "",
	} {
		fix := new(diag.Diagnostic).Suggest(typed, slices.Values(known)).Fix
		if got := strings.TrimSuffix(strings.TrimPrefix(fix, "did you mean "), "?"); got != want {
			t.Errorf("%s: got %q, want %q", typed, got, want)
		}
	}
}
