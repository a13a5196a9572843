package repl

import (
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/command"
	"github.com/cowl-lang/cowl/cmd/internal/report"
)

func TestTab(t *testing.T) {
	s := command.NewSession(report.Printer{}, report.Printer{})
	s.Rules.Layers = []string{"../../../../examples/brawl"}
	r := New(s)
	for _, c := range []struct{ above, line, want string }{
		{"", " :sta", " :status"},
		{"", ":list scen", ":list scene"},
		{"", ":rules murp", ":rules murpg"},
		{"", ":load complete_t", ":load complete_test.go"},
		{"", `:sim "Ace vs Bri`, `:sim "Ace vs Brick`},
		{"", ":help power Arm", ":help power Armor"},
		{"", ":odds attack(Ace, Brick).marg", ":odds attack(Ace, Brick).margin"},
		{"", "patch power arm", "patch power Armor"},
		{"power Brave {\n", "  modif", "  modify"},
		{"", "# Bri", ""},
	} {
		r.entry.Reset()
		r.entry.WriteString(c.above)
		head, endings := r.complete(c.line)
		var lines []string
		for _, ending := range endings {
			lines = append(lines, head+ending)
		}
		if got := strings.Join(lines, "|"); got != c.want {
			t.Errorf("%q: got %q, want %q", c.line, got, c.want)
		}
	}
}
