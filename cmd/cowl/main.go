// Cowl rolls, explains, prices and simulates the rules of tabletop games.
package main

import (
	"os"

	"github.com/cowl-lang/cowl/cmd/cowl/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
