// Cowl rolls, explains, prices and simulates the rules of tabletop games.
package main

import (
	"os"
	"runtime/debug"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/cli"
)

// gcPercent trades a little memory for speed: loading and simulating make much garbage, and keep little.
const gcPercent = 400

// softMemory is where it stops trading, so that rules which run into a limit, such as odds that are too large,
// do so within 500 MB.
const softMemory = 440 << 20

func main() {
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(softMemory)
	}
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(gcPercent)
	}
	os.Exit(cli.Main(os.Args[1:]))
}
