package cowl_test

import (
	"slices"
	"strings"
	"testing"
)

const module = "github.com/cowl-lang/cowl/"

// layers may each import only themselves and those before them. All but the last can be embedded.
var layers = []string{"lang", "stdlib", "runtime", "rulesets", "cmd"}

// embeddable is every library that a program takes on by embedding Cowl. Terminal, command-line, chart and editor
// libraries belong in cmd.
var embeddable = []string{
	"github.com/agnivade/levenshtein",
	"github.com/alecthomas/participle/v2",
	"github.com/yuin/gopher-lua",
	"golang.org/x/text",
}

// hostsOwn are the parts of the standard library that only a whole program may use.
var hostsOwn = []string{"flag", "log", "net", "os/exec", "os/signal"}

func within(path string, roots []string) bool {
	return slices.ContainsFunc(roots, func(root string) bool { return strings.HasPrefix(path+"/", root+"/") })
}

func TestImports(t *testing.T) {
	for rank, layer := range layers {
		for dir, pkg := range packages(t, layer) {
			for _, path := range pkg.Imports {
				inside, ours := strings.CutPrefix(path, module)
				domain, _, _ := strings.Cut(path, "/")
				switch {
				case ours && !within(inside, layers[:rank+1]):
					t.Errorf("%s imports %s, against the order %v", dir, inside, layers)
				case ours || layer == "cmd":
				case within(path, hostsOwn) || strings.Contains(domain, ".") && !within(path, embeddable):
					t.Errorf("%s imports %s, which every program that embeds Cowl would then carry", dir, path)
				}
			}
		}
	}
}
