//go:build linux

package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

// BenchmarkLongEvening gives the peak memory of the built program, over 300 entries of each kind.
func BenchmarkLongEvening(b *testing.B) {
	const entries, mostMB = 300, 300
	binary := filepath.Join(b.TempDir(), "cowl")
	if output, err := exec.Command("go", "build", "-o", binary, ".").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, output)
	}
	for _, evening := range []struct{ name, entry string }{
		{"declarations", "power Q# { cost = 1, modify melee.damage += 1 }"},
		{"duels", "fight(Electron(), BlowUp())"},
		{"told duels", ":fight Electron() vs BlowUp()"},
		{"duels and resets", ":fight Electron vs BlowUp\n:reset"},
	} {
		var script strings.Builder
		for i := range entries {
			script.WriteString(strings.ReplaceAll(evening.entry, "#", fmt.Sprint(i)) + "\n")
		}
		b.Run(evening.name, func(b *testing.B) {
			var peakMB int64
			for b.Loop() {
				cmd := exec.Command(binary, "--seed", "1")
				cmd.Stdin = strings.NewReader(script.String())
				if err := cmd.Run(); err != nil {
					b.Fatal(err)
				}
				usage, _ := cmd.ProcessState.SysUsage().(*syscall.Rusage)
				peakMB = max(peakMB, int64(usage.Maxrss)>>10) //nolint:unconvert // it is 32 bits on some machines
			}
			b.ReportMetric(float64(peakMB), "peak-MB")
			if peakMB >= mostMB {
				b.Errorf("the peak is %d MB, and should be under %d", peakMB, mostMB)
			}
		})
	}
}
