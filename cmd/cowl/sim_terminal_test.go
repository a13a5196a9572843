//go:build unix

package main

import (
	"regexp"
	"testing"
)

func TestCtrlCShowsTheSimulationSoFar(t *testing.T) {
	term := start(t, nil, "sim", "-r", brawl, "-n", "2000000000", "--seed", "1", "Duel")
	term.expect("Duel (Ctrl-C stops)")
	term.send(ctrlC)
	if shown := term.expect("Stopped."); !regexp.MustCompile(`[1-9]\d* fights, (.*\n){2}ace +\d\d\.\d%`).MatchString(shown) {
		t.Errorf("there is no result in %q", shown)
	}
	term.expectExit(130)
}
