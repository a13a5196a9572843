//go:build unix

package main

import "testing"

func TestRealDiceOutliveLeavingInTheMiddleOfARoll(t *testing.T) {
	folder := t.TempDir()
	env := "COWL_RECOVERY=" + folder
	term := startREPL(t, env)
	term.enter(":dice ask\r", "asks for each roll")
	term.send("Ace.Body -= d4 + 2d2\r")
	term.expect("the face [Cowl rolls]? ")
	term.send("5\r")
	term.expect("d4 cannot come to 5")
	term.expect("the face [Cowl rolls]? ")
	term.send("3\r")
	term.expect("2 faces or their total [Cowl rolls]? ")
	term.send(ctrlD)
	term.expect("cowl --load " + folder)
	term.expectExit(0)

	resumed := start(t, []string{env}, "--load", recovered(t, folder)[0])
	resumed.expect("2 faces or their total [Cowl rolls]? ")
	resumed.enter("2\r", "7 → 2")
}
