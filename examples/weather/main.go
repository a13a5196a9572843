// Weather plays a short voyage. It adds a Go function to the rules, and puts their choices to the player.
//
//	go run ./examples/weather
package main

import (
	"bufio"
	"cmp"
	"context"
	_ "embed"
	"fmt"
	"io"
	"log"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

//go:embed voyage.cowl
var voyage string

// forecast stands for data that only the host has.
var forecast = []int64{3, 8, 5}

func main() {
	if err := play(context.Background(), rand.Uint64(), os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

var wind = runtime.Function{
	Signature: "wind(day)",
	About:     "The force of the wind on a day of the voyage.",
	Call: func(_ context.Context, args []value.Value) (value.Value, error) {
		day, ok := args[0].AsInt()
		if !ok || day < 1 || day > int64(len(forecast)) {
			return value.Value{}, diag.New(diag.Pos{}, diag.Range, "there is no forecast for day %s", args[0])
		}
		return value.Int(forecast[day-1]), nil
	},
}

func load(ctx context.Context) (*runtime.Ruleset, error) {
	loader := runtime.Loader{Functions: []runtime.Function{wind}}
	return loader.Load(ctx, runtime.Text("voyage.cowl", voyage))
}

func play(ctx context.Context, seed uint64, in io.Reader, out io.Writer) error {
	rules, err := load(ctx)
	if err != nil {
		return err
	}
	player := player{bufio.NewScanner(in), out}
	game := rules.NewGame(runtime.Options{Seed: seed, Trace: true, Ask: player.answer})
	for day := range forecast {
		result, err := game.Call(ctx, "sail", []value.Value{value.Text("Petrel"), value.Int(int64(day + 1))}, nil)
		if err != nil {
			return err
		}
		for happening := range result.Trace.All {
			if happening.Kind == "say" {
				fmt.Fprintln(out, happening.Label)
			}
		}
	}
	summary, err := game.Eval(ctx, `"{Petrel.miles} miles in all, with {Petrel.Hull} Hull left."`)
	if err != nil {
		return err
	}
	_, err = fmt.Fprintln(out, summary.Value)
	return err
}

type player struct {
	lines *bufio.Scanner
	out   io.Writer
}

// answer asks until it is given one of the choices. An empty line leaves the choice to the rules.
func (p player) answer(question runtime.Question) (value.Value, error) {
	for {
		fmt.Fprintf(p.out, "%s %s (%s) ", question.Text, value.List(question.Choices...), question.Default)
		if !p.lines.Scan() {
			return value.Value{}, cmp.Or(p.lines.Err(), error(diag.New(diag.Pos{}, diag.Canceled, "the question was not answered")))
		}
		typed := strings.TrimSpace(p.lines.Text())
		if typed == "" {
			return question.Default, nil
		}
		for _, choice := range question.Choices {
			if strings.EqualFold(typed, choice.String()) {
				return choice, nil
			}
		}
	}
}
