package runtime_test

import (
	"testing"

	"github.com/cowl-lang/cowl/runtime"
)

func TestUndoneDamageIsNotCounted(t *testing.T) {
	t.Parallel()
	for name, refusedBlow := range map[string]string{
		"passed over in a hook": `after jab { overreach(actor, target) }`,
		"tried with fails":      `after jab { if fails(overreach(actor, target)) { say("no") } }`,
	} {
		rules := loadText(t, `
			setting round_limit = 2
			unit boxer { track Body = 50, stat out = self.Body == 0 }
			boxer Ann { `+refusedBlow+` }
			boxer Bob { }
			action jab(actor, target) { target.Body -= 1 }
			action overreach(actor, target) {
			  target.Body -= 5
			  require target.Body > 100 else "too far"
			}
			action initiative(actor) { order = 1 }
			action turn(actor) { if actor == Ann { jab(Ann, Bob) } }
			scene Bout { side a = [Ann], side b = [Bob] }`)
		units := must(rules.NewGame(runtime.Options{}).Simulate(t.Context(), "Bout", runtime.Trials{Count: 20}))(t).Units
		if dealt, taken := units[0].Dealt, units[1].Taken; dealt != 2 || taken != 2 {
			t.Errorf("%s: Ann dealt %v and Bob took %v, want 2 from the two jabs", name, dealt, taken)
		}
	}
}
