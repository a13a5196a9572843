package workbench_test

import (
	"testing"

	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/workbench"
)

// BenchmarkMinmax times a default search on one core. The targets are 30 s for Brawl and 3 minutes for 3D6 Supers.
func BenchmarkMinmax(b *testing.B) {
	run := func(b *testing.B, rules *runtime.Ruleset, err error) {
		if err != nil {
			b.Fatal(err)
		}
		for b.Loop() {
			found, err := workbench.Minmax(b.Context(), rules, workbench.MinmaxOptions{Seed: 1, Workers: 1})
			if err != nil {
				b.Fatal(err)
			}
			b.ReportMetric(float64(found.Fights), "fights")
			b.ReportMetric(found.Builds[0].WinRate.Value, "win-rate")
		}
	}
	b.Run("brawl", func(b *testing.B) {
		rules, err := runtime.Loader{}.Load(b.Context(), runtime.Path("../../examples/brawl"))
		run(b, rules, err)
	})
	b.Run("supers3d6", func(b *testing.B) {
		rules, err := rulesets.Load(b.Context(), "supers3d6")
		run(b, rules, err)
	})
}
