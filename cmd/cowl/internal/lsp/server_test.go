package lsp

import (
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cowl-lang/cowl/lang/diag"
)

const duel = `ruleset duel { title = "Duel" }
trait power { cost = 0 }
unit hero {
  stat Might = 0 { cost = value, about = "Raw force." }
  track Body = 7
  require self.spent <= 10 else "spends too much"
}
power Force-Field {
  about = "Turns *every* blow."
  levels = 1..3
  cost = 2 * level
  option against = Body
  modify incoming attack.damage -= level when this.against == Body
  facet Wide { cost = 3 }
}
power Épée Fine { cost = 1, facet Keen { cost = 1 } }
power Great Field extends Force-Field { cost = 9 }
power "Mark 2" { }
facet Device { cost = -1 }
action attack(actor, target) {
  swing = 1d6 + actor.Might
  if swing > 3 {
    damage = swing - 3
    target.Body -= damage
  }
}
`

const uses = "use duel\n"

func TestDiagnosticsFollowTheUnsavedText(t *testing.T) {
	e := start(t, map[string]string{"ace.cowl": "not what the editor has"})
	// An emoji is two units, and the separate accent is one that Cowl does not count.
	e.equal(e.check("ace.cowl", "use duel\r\nhero \"🦊 Rene\u0301\" { power Forse-Field }\r\n"), "1:24-29 error unknown-name")
	e.equal(strings.Contains(e.published[e.uri("ace.cowl")].Params.Diagnostics[0].Message, "did you mean Force-Field?"), true)
	e.equal(e.check("ace.cowl", uses+"hero Ace {"), "1:9-10 error syntax")
	e.equal(e.check("ace.cowl", uses+"hero Ace { Might = 11 }"), "1:5-8 warning sheet-problem")
	e.equal(e.check("ace.cowl", uses+"power Odd { cots = 1 }"), "1:12-16 warning unread")
	e.equal(e.check("ace.cowl", uses+`test "t" { expect Nobody == 1 }`), "1:18-24 error unknown-name")
	e.equal(e.check("ace.cowl", uses+"hero Ace { }"), "")
	e.equal(e.check("untitled:Untitled-1", uses+"hero Ace { Mite = 1 }"), "1:11-15 error unknown-name")
}

func TestAFileOfAFolder(t *testing.T) {
	e := start(t, map[string]string{"rules.cowl": duel, "cast/ace.cowl": "hero Ace { power Luck }", "luck.cowl": "power Luck { }"})
	e.equal(e.check("cast/new.cowl", "scene S { side a = [Ace], side b = [Ace()] }"), "")
	e.equal(e.check("luck.cowl", "power Pluck { }"), "0:0-5 warning unknown-name")
	e.await("cast/ace.cowl", "0:17-21 error unknown-name")
	e.send(object{"method": "textDocument/didClose", "params": object{"textDocument": object{"uri": e.uri("luck.cowl")}}})
	e.await("cast/ace.cowl", "")
	e.await("luck.cowl", "")
}

func TestFilesThatStandAloneOrTogether(t *testing.T) {
	e := start(t, map[string]string{"one.cowl": uses + "hero Ace { }", "camp/main.cowl": uses + "hero Bo { }", "own/a.cowl": "unit mob { }"})
	e.equal(e.check("two.cowl", uses+"hero Ace { }"), "")
	e.equal(e.check("camp/cast.cowl", "hero Cy extends Bo { }"), "")
	e.equal(e.check("camp/foes.cowl", uses+"hero Di extends Cy { }"), "")
	e.equal(e.check("three.cowl", "use \"./camp\"\nhero Ed extends Di { }"), "")
	e.equal(e.check("own/b.cowl", "mob Rats { }"), "")
	e.equal(e.check("four.cowl", "use "+strconv.Quote(filepath.Join(e.folder, "camp"))+"\nhero Flo extends Di { }"), "")
}

func (e *editor) complete(text string) (labels []string, replaced span) {
	var list struct {
		Items []struct {
			Label    string
			TextEdit struct{ Range span }
		}
	}
	e.ask("textDocument/completion", e.write("ace.cowl", text), &list)
	for _, item := range list.Items {
		labels, replaced = append(labels, item.Label), item.TextEdit.Range
	}
	return labels, replaced
}

func TestCompletion(t *testing.T) {
	for _, c := range []struct{ text, offered, withheld string }{
		{"hero A {\n  power ‸", `Force-Field|Épée Fine|"Mark 2"`, "Device|Might"},
		{"hero A { power Force-Field 2 { facet ‸ } }", "Wide|Device", "Keen|Force-Field"},
		{"hero A { power Great Field { facet ‸ } }", "Wide|Device", "Keen"},
		{"hero A { power Force-Field { ‸ } }", "against|facet|label", "cost|Might"},
		{"hero A { note = \"{ 1 }, {\"}\"}\", Mi‸ }", "Might|power", "attack"},
		{"power B { modify incoming ‸ }", "attack", "self|Might"},
		{"power B { modify attack.‸ }", "swing|damage", "Might"},
		{"power B { modify self.‸ }", "Might|Body|full", "swing"},
		{"power B { modify attack.damage += 1 when sw‸ }", "swing|ForceField|floor", "modify"},
		{"power B { after attack {\n  say(\"{target.‸", "Body", "swing"},
		{"patch action attack {\n  x = lua { return '}' } +\n  ‸", "swing|damage", "expect"},
		{"test \"t\" {\n  blow = attack(A, A)\n  expect blow.‸", "damage", "Might"},
		{"x = f(\npatch power ‸", "Force-Field", "attack"},
		{"power B extends ‸", "Force-Field", "attack"},
		{"on ‸", "round_start", "attack"},
		{"define f() = power.‸", "ForceField", "attack"},
		{"‸", "hero|power|patch", "Might"},
		{"power ‸", "", "Force-Field"},
		{"# power ‸", "", "Force-Field|power"},
		{"power B { about = \"a ‸", "", "attack"},
		{"lua { x = ‸", "", "attack"},
	} {
		t.Run(c.text, func(t *testing.T) {
			labels, _ := start(t, nil).complete(uses + c.text)
			for label := range strings.SplitSeq(c.offered, "|") {
				if label == "" && len(labels) > 0 || label != "" && !slices.Contains(labels, label) {
					t.Errorf("want %q among %q", label, labels)
				}
			}
			for label := range strings.SplitSeq(c.withheld, "|") {
				if slices.Contains(labels, label) {
					t.Errorf("%q is offered", label)
				}
			}
		})
	}
}

func TestCompletionReplacesTheWholeName(t *testing.T) {
	e := start(t, nil)
	_, replaced := e.complete(uses + `hero "🦊" { power Épée F‸ }`)
	e.equal(replaced, span{position{1, 18}, position{1, 24}})
	labels, _ := e.complete("use ‸")
	e.equal(labels, []string{"duel"})
}

func (e *editor) hover(text string) string {
	var hover struct{ Contents struct{ Value string } }
	e.ask("textDocument/hover", e.write("ace.cowl", uses+text), &hover)
	return strings.NewReplacer("```cowl\n", "", "\n```", "", "\n\n", " / ", "\n  ", ", ").Replace(hover.Contents.Value)
}

func TestHover(t *testing.T) {
	e := start(t, nil)
	const field = `power Force-Field, levels = 1..3, cost = 2 * level / Turns \*every\* blow.`
	for text, want := range map[string]string{
		`hero "A🦊" { power Force-Fi‸eld 2 { facet Wide } }`:  field + " / Force-Field 2 on A🦊: 7 points",
		`hero A { power Force-Field { facet ‸Wide } }`:       "facet Wide, cost = 3 / Wide on A: 3 points",
		`hero A { power Force-Field { aga‸inst = Body } }`:   "power Force-Field, option against = Body",
		`define f(u) = has(u, Force‸Field)`:                  field,
		`define f(u) = has(u, "Force‸-Field")`:               field,
		`hero A‸ce { Might = 3 }`:                            "hero Ace / 3 points spent",
		`hero A { Mig‸ht = 3 }`:                              "stat Might / Raw force.",
		`power B { modify attack.dam‸age += 1 }`:             "action attack(actor, target), damage = swing - 3",
		`power B { modify attack.damage += 1 when sw‸ing>1}`: "action attack(actor, target), swing = 1d6 + actor.Might",
		`# att‸ack`: "",
	} {
		if got := e.hover(text); got != want {
			t.Errorf("%s\n got %s\nwant %s", text, got, want)
		}
	}
}

type location struct {
	URI   string
	Range span
}

func (e *editor) definition(name, text string) location {
	e.Helper()
	var places []location
	if e.ask("textDocument/definition", e.write(name, text), &places); len(places) != 1 {
		e.Fatalf("got %v, want one place", places)
	}
	return places[0]
}

func TestDefinition(t *testing.T) {
	e := start(t, map[string]string{"house.cowl": uses + "setting s = \"🦊\"; power Luck { }"})
	const house = "use \"./house\"\n"
	e.equal(e.definition("ace.cowl", house+"hero A { power Lu‸ck }"), location{e.uri("house.cowl"), span{position{1, 24}, position{1, 28}}})
	e.check("ace.cowl", house+"power Own { }")
	e.equal(e.definition("ace.cowl", house+"\n\npower Own { }\nhero A { power O‸wn, =").Range.Start, position{3, 6})

	builtIn := e.definition("ace.cowl", house+"power B { modify attack.dama‸ge += 1 }")
	e.equal(builtIn.Range.Start, position{22, 4})
	address, err := url.Parse(builtIn.URI)
	e.must(err)
	copied, err := os.ReadFile(address.Path)
	e.must(err)
	info, err := os.Stat(address.Path)
	e.must(err)
	e.equal(string(copied), duel)
	e.equal(info.Mode().Perm()&0o222, "----------")
	e.equal(e.definition(builtIn.URI, strings.Replace(duel, "actor.Might", "actor.Mi‸ght", 1)), location{builtIn.URI, span{position{3, 7}, position{3, 12}}})
}

func (e *editor) totals(text string) (titles []string) {
	var lenses []struct{ Command struct{ Title string } }
	e.ask("textDocument/codeLens", e.write("ace.cowl", uses+text), &lenses)
	for _, lens := range lenses {
		titles = append(titles, lens.Command.Title)
	}
	return titles
}

func TestRunningTotals(t *testing.T) {
	e := start(t, nil)
	e.equal(e.totals("hero A { }\npatch hero Nobody { }"), "[]")
	e.equal(e.totals("hero A { Might = 1 }\nhero B { Might = 9, power Force-Field }"), "[1 point spent 11 points spent, 1 problem]")
	e.equal(e.totals("hero A { Might = 2, power Épée Fine }"), "[3 points spent]")
	e.equal(e.totals("hero A { Might = 5, power Ép }"), "[3 points spent (before the errors)]")
}

func TestFormatting(t *testing.T) {
	e := start(t, nil)
	format := func(text string) (edits []struct {
		Range   span
		NewText string
	}) {
		e.ask("textDocument/formatting", e.write("ace.cowl", text), &edits)
		return edits
	}
	e.equal(format("use  duel\r\nhero \"🦊\"{}"), "[{{{0 0} {1 11}} use duel\r\nhero \"🦊\" { }\r\n}]")
	e.equal(format(uses), "[]")
	e.equal(format("hero   A {"), "[]")
}

func TestLifeCycle(t *testing.T) {
	e := connect(t, nil)
	e.equal(e.call("textDocument/hover", object{}).Error.Code, -32002)
	e.ask("initialize", object{"capabilities": object{}}, new(any))
	e.send(object{"method": "textDocument/didOpen", "params": "nonsense"})
	e.send(object{"method": "$/cancelRequest", "params": object{"id": 1}})
	e.equal(e.call("textDocument/rename", object{}).Error.Code, -32601)
	closed := object{"textDocument": object{"uri": e.uri("closed.cowl")}, "position": object{"line": 0, "character": 0}}
	e.equal(string(e.call("textDocument/hover", closed).Result), "null")
	e.ask("shutdown", nil, new(any))
	e.equal(e.call("textDocument/hover", object{}).Error.Code, -32600)
	e.send(object{"method": "exit"})
	e.must(<-e.served)
}

func TestEndings(t *testing.T) {
	e := start(t, nil)
	e.send(object{"method": "exit"})
	e.equal(<-e.served, "the editor said to exit without shutting down")

	e = start(t, nil)
	e.must(e.to.Close())
	e.must(<-e.served)

	e = connect(t, nil)
	_, err := e.to.WriteString("hello\r\n\r\n")
	e.must(err)
	e.equal(strings.Contains((<-e.served).Error(), "not the Language Server Protocol"), true)
}

func TestTextIsReadAsAFileIs(t *testing.T) {
	const content = "\ufeffa\r\ne\u0301\u2028x🦊\fy\rz"
	source, err := diag.Decode("", []byte(content))
	read := newText(content)
	if err != nil || read.plain != source.Text {
		t.Fatalf("got %q, want %q (%v)", read.plain, source.Text, err)
	}
	for offset := range read.plain {
		if back := read.offset(read.position(offset)); back != offset {
			t.Errorf("offset %d comes back as %d", offset, back)
		}
	}
}

// TestEveryPlace asks about each place in a text as it is being typed. The server turns a panic into an error, which fails this.
func TestEveryPlace(t *testing.T) {
	e := start(t, nil)
	const text = "hero \"é\" { power Épée Fine 2 { facet Keen } }}\n) drop x.(\"{a[1].\\\n| {b} |\n, if a { lua { } } else { this.c"
	for cut := range text {
		at := e.write("ace.cowl", uses+text[:cut]+"‸"+text[cut:])
		for _, method := range []string{"completion", "hover", "definition"} {
			e.ask("textDocument/"+method, at, new(any))
		}
	}
}
