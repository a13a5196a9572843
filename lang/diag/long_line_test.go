package diag

import (
	"fmt"
	"strings"
	"testing"
)

func TestColumnsAndExcerptsOnLongLines(t *testing.T) {
	for _, letter := range []string{"a", "é", "🦊"} {
		const length = 3 * markEvery
		first := strings.Repeat("é", 300) + "\n"
		source := &Source{Name: "a", Text: first + strings.Repeat(letter, length) + "\nnext"}
		shown := func(count int) string { return strings.Repeat(letter, min(count, excerptReach)) }
		for before := range length + 1 {
			left, right := shown(before), shown(length-before)
			if before > excerptReach {
				left = "…" + left
			}
			if length-before > excerptReach {
				right += "…"
			}
			indent := strings.Repeat(" ", len([]rune(left)))
			want := fmt.Sprintf("a:2:%d: error[syntax]: no\n    %s%s\n    %s^\n", before+1, left, right, indent)
			if got := New(source.At(len(first)+before*len(letter)), Syntax, "no").Render(); got != want {
				t.Fatalf("got\n%swant\n%s", got, want)
			}
		}
	}
}

// The time for one fault should not grow with its line.
func BenchmarkFaultOnALongLine(b *testing.B) {
	for _, length := range []int{1_000, 1_000_000} {
		source := &Source{Text: strings.Repeat("é", length)}
		fault := New(source.At(length), Syntax, "no")
		b.Run(fmt.Sprint(length), func(b *testing.B) {
			for b.Loop() {
				fault.Render()
			}
		})
	}
}
