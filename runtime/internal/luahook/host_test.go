package luahook

import (
	"context"
	"errors"
	"slices"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
)

type unit struct {
	name   string
	fields map[string]value.Value
}

func (u *unit) Name() string { return u.name }
func (*unit) Sort() string   { return "a unit" }

// A game is a little world for Lua to run in.
type game struct {
	sandbox *Sandbox
	meter   *limit.Meter
	values  map[string]value.Value
	helpers map[string]*Chunk
	err     error // what fail() returns
}

func decimal(text string) value.Value {
	v, _ := value.ParseNumber(text)
	return v
}

func newGame(limits limit.Limits) *game {
	ace := &unit{"Ace", map[string]value.Value{"Body": value.Int(10)}}
	row := value.Record(value.ShapeOf("name", "Max Range", "note", "odd", "tags"), []value.Value{
		value.Text("Bow"), value.Int(30), {}, decimal("0.12345678901234567890123"), value.List(value.Text("long")),
	})
	meter := limit.NewMeter(context.Background(), limits)
	return &game{sandbox: NewSandbox(meter), meter: meter, helpers: map[string]*Chunk{}, values: map[string]value.Value{
		"target": value.Of(ace), "self": value.Of(ace), "other": value.Of(&unit{name: "Dr. Volt"}),
		"row": row, "gappy": value.List(value.Int(1), value.Value{}, value.Int(3), value.Value{}),
		"nested": value.List(value.List(value.Int(1))), "level": value.Int(2),
		"vast": decimal("9007199254740993"),
	}}
}

// inFile places body as if it began on the third line of a file.
func inFile(body string) diag.Pos {
	const before = "# rules\n\ndefine f() = lua {"
	return (&diag.Source{Name: "a.cowl", Text: before + body + "}\n"}).At(len(before))
}

func (g *game) run(body string) (value.Value, error) {
	chunk, err := Compile(body, inFile(body))
	if err != nil {
		return value.Value{}, err
	}
	g.meter.Start(g.meter.Context())
	return g.sandbox.Run(chunk, host{g, chunk}, nil)
}

func (g *game) define(t testing.TB, body string) {
	t.Helper()
	chunks, err := CompileHelpers(body, inFile(body))
	if err != nil {
		t.Fatal(err)
	}
	for _, chunk := range chunks {
		g.helpers[chunk.Defines[0].Text] = chunk
	}
}

type host struct {
	*game
	chunk *Chunk
}

func (h host) Read(name int) (value.Value, error) { return h.values[h.chunk.Names[name].Text], nil }

func (h host) Assign(name int, v value.Value) error {
	h.values[h.chunk.Names[name].Text] = v
	return nil
}

func (h host) Call(name int, args []value.Value, named []Argument) (value.Value, error) {
	switch text := h.chunk.Names[name].Text; text {
	case "fail":
		return value.Value{}, h.err
	case "roll":
		return value.Int(5), nil
	case "recovered": // runs the helper risky, and carries on if it fails
		_, err := h.Run("risky", nil)
		return value.Bool(err != nil), nil
	case "show":
		for _, argument := range named {
			args = append(args, value.Text(argument.Name+":"+argument.Value.String()))
		}
		return value.List(args...), nil
	default:
		return h.Run(text, args)
	}
}

func (h host) Run(name string, args []value.Value) (value.Value, error) {
	helper := h.helpers[name]
	if helper == nil {
		return value.Value{}, diag.New(diag.Pos{}, diag.Unknown, "nothing has this name")
	}
	return h.sandbox.Run(helper, host{h.game, helper}, args)
}

func (host) Get(owner, key value.Value) (value.Value, error) {
	u, _ := value.As[*unit](owner)
	return u.fields[key.String()], nil
}

func (host) Set(owner, key, v value.Value) error {
	u, _ := value.As[*unit](owner)
	if u.fields == nil {
		return diag.New(diag.Pos{}, diag.Refused, "this cannot be changed")
	}
	u.fields[key.String()] = v
	return nil
}

func (host) Face(low, high int64) (int64, error) { return low*100 + high, nil }

func (host) Before(int) error { return nil }

// wantValues runs each body in a fresh game, and compares its result as the language would quote it.
func wantValues(t *testing.T, cases map[string]string) {
	t.Helper()
	for body, want := range cases {
		if got, err := newGame(limit.Limits{}).run(body); err != nil || got.Quoted() != want {
			t.Errorf("%.200s\n got %s, %v\nwant %s", body, got.Quoted(), err, want)
		}
	}
}

// wantErrors runs each body in one game, which must go on working. Each error must have the code and the words.
func wantErrors(t *testing.T, code diag.Code, limits limit.Limits, cases map[string]string) {
	t.Helper()
	g := newGame(limits)
	for body, want := range cases {
		_, err := g.run(body)
		fault, ok := errors.AsType[*diag.Diagnostic](err)
		if !ok || fault.Code != code || !fault.Pos.Known() || !strings.Contains(err.Error(), want) {
			t.Errorf("%.200s\n got %.300v\nwant a placed %s error with %q", body, err, code, want)
			continue
		}
		if slices.ContainsFunc([]string{"0xc", "lua.", "luahook", "%!", "$held", "$value"}, func(leak string) bool {
			return strings.Contains(fault.Message, leak)
		}) {
			t.Errorf("%.200s\nshows the inside: %v", body, err)
		}
		if got, err := g.run("return 1 + level"); err != nil || got != value.Int(3) {
			t.Errorf("after %.200s\nthe sandbox gives %v, %v", body, got, err)
		}
	}
}
