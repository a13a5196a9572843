package link

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang"
)

// Title returns how an item at the top of a layer starts: "power Spikes", "patch setting cap", "on round_end" or "lua".
// It is "" for what is no rule, such as a use or a test. Saved games hold titles.
func Title(item lang.Item) string {
	switch item := item.(type) {
	case *lang.Patch:
		return "patch " + Title(item.Change)
	case *lang.Drop:
		return "drop " + strings.Join(strings.Fields(strings.NewReplacer(`"`, "", "“", "", "”", "").Replace(item.Words.Text)), " ")
	case *lang.Decl:
		if !IsTest(item) {
			return item.Noun.Text + " " + item.Name.Text
		}
	case *lang.Value:
		return item.Keyword + " " + item.Name.Text
	case *lang.Hook:
		return item.Keyword + " " + item.Target.Text
	case *lang.Eval:
		return "lua"
	}
	return ""
}

// Digests returns a short digest of the items of each title, in the layers that are not built in.
// Saved games hold them, so what goes into one must never change.
func (s *Stack) Digests() map[string]string {
	texts := map[string][]string{}
	for _, layer := range s.Layers {
		if s.IsBuiltIn(layer) {
			continue
		}
		for _, source := range layer.Lua {
			texts["lua"] = append(texts["lua"], withoutLayout(source.Text))
		}
		for _, item := range layer.Items {
			if title := Title(item); title != "" {
				texts[title] = append(texts[title], withoutLayout(item.Source()+layer.tableFile(item)))
			}
		}
	}
	digests := make(map[string]string, len(texts))
	for title, all := range texts {
		slices.Sort(all)
		digests[title] = shortDigest(strings.Join(all, "\n"))
	}
	return digests
}

// tableFile returns the text of the file that an item takes a table's rows from, or "".
func (l *Layer) tableFile(item lang.Item) string {
	if patch, ok := item.(*lang.Patch); ok {
		item = patch.Change
	}
	if decl, ok := item.(*lang.Decl); ok && decl.From != nil && l.tables[decl] != nil {
		return l.tables[decl].KeyHeading.Pos.Source.Text
	}
	return ""
}

func shortDigest(text string) string {
	const bytes = 6
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:bytes])
}

// SettingFormulas returns the formula of each setting as it finally stands, by name.
func (p *Program) SettingFormulas() map[string]string {
	formulas := map[string]string{}
	for _, decl := range p.Decls {
		if decl.Noun == "setting" && decl.Value != nil {
			formulas[decl.Name] = strings.Join(strings.Fields(decl.Value.Source()), " ")
		}
	}
	return formulas
}
