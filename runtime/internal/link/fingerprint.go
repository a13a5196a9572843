package link

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/cowl-lang/cowl/lang"
)

// tableRule matches the dashes under a heading, which the formatter lengthens.
var tableRule = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\|:?-+:?(\|:?-+:?)*\|`)
})

// Fingerprint returns a digest of the layers that are not built in, and the names of those that are.
// Comments between declarations, spacing, order, file names and tests make no difference to it.
// Saved games hold it, so what goes into it must never change.
func (s *Stack) Fingerprint() (digest string, builtIn []string) {
	var texts []string
	for _, layer := range s.Layers {
		if s.IsBuiltIn(layer) {
			builtIn = append(builtIn, layer.Name)
			continue
		}
		for _, source := range layer.Lua {
			texts = append(texts, source.Text)
		}
		for _, item := range layer.Items {
			if _, isUse := item.(*lang.Use); !isUse && !IsTest(item) {
				texts = append(texts, item.Source())
			}
		}
		for decl, rows := range layer.tables {
			if decl.From != nil {
				texts = append(texts, rows.KeyHeading.Pos.Source.Text)
			}
		}
	}
	for i, text := range texts {
		texts[i] = withoutLayout(text)
	}
	slices.Sort(texts)
	slices.Sort(builtIn)
	sum := sha256.Sum256([]byte(strings.Join(texts, "\n")))
	return hex.EncodeToString(sum[:]), builtIn
}

// withoutLayout returns text without what the formatter may change.
func withoutLayout(text string) string {
	return tableRule().ReplaceAllString(strings.Join(strings.Fields(text), ""), "|")
}

// IsTest reports whether an item is a test.
func IsTest(item lang.Item) bool {
	decl, ok := item.(*lang.Decl)
	return ok && decl.Noun.Text == "test"
}
