package lsp

import "testing"

const heroes = `trait power { }
unit hero { stat Might = 0 }
power Iron Skin { modify self.Might += 1 }
hero Ace { power Iron Skin }
`

func TestTheOutline(t *testing.T) {
	e := start(t, nil)
	e.write("a.cowl", heroes+"hero Broken {")
	var symbols []struct {
		Name, Detail string
		Children     []struct{ Name string }
	}
	e.ask("textDocument/documentSymbol", object{"textDocument": object{"uri": e.uri("a.cowl")}}, &symbols)
	e.equal(symbols[:4], "[{power trait []} {hero unit [{Might}]} {Iron Skin power []} {Ace hero [{Iron Skin}]}]")
}

func TestReferences(t *testing.T) {
	e := start(t, nil)
	for withDeclaration, want := range map[bool]string{
		true:  "[{{{2 6} {2 15}}} {{{3 17} {3 26}}} {{{5 28} {5 36}}}]",
		false: "[{{{3 17} {3 26}}} {{{5 28} {5 36}}}]",
	} {
		at := e.write("a.cowl", heroes+"# IronSkin\ndefine tough(u) = level(u,  Iron‸Skin)\n")
		at["context"] = object{"includeDeclaration": withDeclaration}
		var places []struct{ Range span }
		e.ask("textDocument/references", at, &places)
		e.equal(places, want)
	}
}

func TestAQuickFixMendsAMisspeltName(t *testing.T) {
	e := start(t, nil)
	e.write("a.cowl", heroes+"hero Bo { power Iron Skim }\nhero Cy { Mihgt = 2 }\n")
	for line, want := range map[int]string{3: "[]", 4: "[{{{4 16} {4 25}} Iron Skin}]", 5: "[{{{5 10} {5 15}} Might}]"} {
		type edit struct {
			Range   span
			NewText string
		}
		var actions []struct {
			Edit struct{ Changes map[string][]edit }
		}
		at := object{"line": line, "character": 0}
		e.ask("textDocument/codeAction", object{
			"textDocument": object{"uri": e.uri("a.cowl")},
			"range":        object{"start": at, "end": at},
			"context":      object{"diagnostics": []any{}},
		}, &actions)
		var edits []edit
		for _, action := range actions {
			edits = append(edits, action.Edit.Changes[e.uri("a.cowl")]...)
		}
		e.equal(edits, want)
	}
}

func TestReferencesReachFilesThatAreNotOpen(t *testing.T) {
	e := start(t, map[string]string{"game.cowl": heroes, "stranger.cowl": "use \"./game.cowl\"\nhero Cy { power Iron Skin }\n"})
	at := e.write("a.cowl", "use \"./game.cowl\"\nhero Bo { power Iron‸ Skin }\n")
	at["context"] = object{"includeDeclaration": false}
	var places []struct {
		URI   string
		Range span
	}
	e.ask("textDocument/references", at, &places)
	e.equal(places, "[{"+e.uri("a.cowl")+" {{1 16} {1 25}}} {"+e.uri("game.cowl")+" {{3 17} {3 26}}}]")
}
