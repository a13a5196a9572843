package assist_test

import (
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
)

const gameToMend = `unit hero { stat Might = 1, track Body = 9 }
trait power { }
trait skill { }
power Claws { levels = 1..3 }
state alarm = 0
action attack(actor, target) { kind = "physical", damage = 1, target.Body -= damage }
`

func faultsOf(t *testing.T, text string) diag.List {
	t.Helper()
	rules, err := runtime.Loader{}.Load(t.Context(), runtime.Text("game.cowl", gameToMend), runtime.Text("mine.cowl", text))
	if err != nil {
		return diag.All(err)
	}
	return rules.Warnings()
}

// Each case is a text with «what was typed|what was meant» in it.
func TestAFixMendsItsFault(t *testing.T) {
	for _, marked := range []string{
		`power A { cost«:| =» 1 }`,
		`power A { «cost|cost =» 1 }`,
		`power A { «cots|cost» = 1 }`,
		`power A { levels = «1-3|1..3» }`,
		`power A { levels = 1«…|..»3 }`,
		`power A { levels = 1..3, cost = «2|2 * »(level + 1) }`,
		`power A { about = «'é hé'|"é hé"» }`,
		`power A { } «//|#» why`,
		`power A { «power|grant power» Claws 1 }`,
		`power A { «attack.damage|modify attack.damage» += 1 }`,
		`power A { modify «Might|self.Might» += 1 }`,
		`power A { modify self.«Body|full.Body» += 1 }`,
		`power A { modify attack.«damge|damage» += 1 }`,
		`power A { modify attack.damage «=+|+=» 1 }`,
		`power A { modify attack.damage += 1 «if|when» self.Body < 3 }`,
		`power A { modify attack.damage += 1 when self.Body «=|==» 3 }`,
		`power A { modify attack.damage += 1 when self.Body «=>|>=» 3 }`,
		`power A { modify attack.damage += 1 when self.Body «<>|!=» 3 }`,
		`power A { modify attack.damage += 1 when «Body|self.Body» < 3 }`,
		`power A { modify attack.damage += 1 when «alarm|game.alarm» > 0 }`,
		`power A { modify attack.damage += 1 when self.Body < 3«&&| and »self.Might > 1 }`,
		`power A { modify attack.damage += 1 when «!|not »has(self, Claws) }`,
		`power A { modify attack.damage += 1 when kind == «"Physical"|"physical"» }`,
		`power A { after attack { target.Body «=-|-=» 1 } }`,
		`power A { after attack.damage { damage «=+|+=» 1 } }`,
		`«powr|power» A { }`,
		`hero Z { «Claws|power Claws» 2 }`,
		`hero Z { «Claws|power Claws» }`,
		`hero Z { «skill|power» Claws }`,
		`hero Z { «Might|Might =» +3 }`,
		`hero Z { «Might|Might =» 3 }`,
		"«cap|setting cap» = 3\nhero Z { Might = 1 }\ntest \"t\" { expect cap == 3 }",
	} {
		before, rest, _ := strings.Cut(marked, "«")
		typed, rest, _ := strings.Cut(rest, "|")
		meant, after, _ := strings.Cut(rest, "»")
		text := before + typed + after
		faults := faultsOf(t, text)
		if len(faults) == 0 {
			t.Errorf("%s has no fault", text)
			continue
		}
		fixes := assist.Fixes(faults[0])
		if len(fixes) == 0 {
			t.Errorf("%s has no fix for %v", text, faults[0])
			continue
		}
		mended := text[:fixes[0].Start] + fixes[0].Text + text[fixes[0].End:]
		if left := faultsOf(t, mended); mended != before+meant+after || len(left) > 0 {
			t.Errorf("%s became %s, with the faults %v", text, mended, left)
		}
	}
}

func TestANegativeValueIsNoSlip(t *testing.T) {
	const text = "power A { after attack { target.Body = -1; target.Body =-1; target.Body = - 1 } }"
	if faults := faultsOf(t, text); len(faults) > 0 {
		t.Error(faults)
	}
}
