package lang

import (
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/limit"
)

func BenchmarkParse(b *testing.B) {
	sources := shipped(b, "rulesets/supers3d6")
	b.ReportAllocs()
	for b.Loop() {
		for _, source := range sources {
			if !strings.Contains(source.Name, "tests") {
				Parse(source, limit.Limits{})
			}
		}
	}
}
