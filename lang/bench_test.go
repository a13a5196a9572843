package lang

import (
	"testing"

	"github.com/cowl-lang/cowl/lang/limit"
)

func BenchmarkParse(b *testing.B) {
	sources := shipped(b, "rulesets/supers3d6")
	b.ReportAllocs()
	for b.Loop() {
		for _, source := range sources {
			if _, faults := Parse(source, limit.Limits{}); len(faults) > 0 {
				b.Fatal(faults)
			}
		}
	}
}
