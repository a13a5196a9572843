//go:build unix

package transcript

import (
	"strings"
	"testing"
)

func TestRun(t *testing.T) {
	for name, c := range map[string]struct{ block, fresh string }{
		"right":                   {block: "$ echo a\na\n\n$ echo b >&2\nb\n"},
		"silent":                  {block: "$ echo a > file\n$ cat file\na\n"},
		"shortened":               {block: "$ printf 'a\\nb\\nc\\nd'\na\n…\nd\n"},
		"failing":                 {block: "$ exit 2\n[exit 2]\n"},
		"wrong":                   {"$ echo a\n.\n$ echo b\nb\n", "$ echo a\na\n$ echo b\nb\n"},
		"too short":               {"$ echo a; echo b\na\n", "$ echo a; echo b\na\nb\n"},
		"a failure is not hidden": {"$ exit 1\n…\n", "$ exit 1\n[exit 1]\n"},
	} {
		t.Run(name, func(t *testing.T) {
			page := func(block string) string {
				return "$ prose\n```sh\n$ not run\n```\n```console\n" + block + "```\n$ prose\n"
			}
			want, mismatches := page(c.block), 0
			if c.fresh != "" {
				want, mismatches = page(c.fresh), 1
			}
			got, err := Run(t.Context(), page(c.block), t.TempDir())
			if err != nil || got.Commands == 0 || got.Fresh != want || len(got.Mismatches) != mismatches {
				t.Errorf("got %+v and %v, want the page\n%s", got, err, want)
			}
		})
	}
}

// In these pages, ~~~ is a fence.
func TestOtherBlocks(t *testing.T) {
	const prompting = `$ printf 'cowl> '; while read -r x; do printf 'got %s\ncowl> ' "$x"; done`
	for name, c := range map[string]struct{ page, wrong, right, err string }{
		"files":           {page: "~~~text file=a/b\n1\n~~~\n~~~text append=a/b\n2\n~~~\n~~~console\n$ cat a/b\n1\n2\n~~~\n"},
		"a stray file":    {page: "~~~text file=../b\n~~~\n", err: "inside the page's folder"},
		"a prompt":        {page: "~~~console\n" + prompting + "\ncowl> a\ngot a\n~~~\n~~~console\ncowl> b\ngot c\n~~~\n", wrong: "got c", right: "got b"},
		"no prompt":       {page: "~~~console\ncowl> 1\n~~~\n", err: "no prompt"},
		"values":          {page: "~~~cowl\nx = 2\n~~~\n~~~cowl\nx  # → 2\nx * 2  # → 5\n~~~\n", wrong: "→ 5", right: "→ 4"},
		"a new game":      {page: "~~~cowl\nx = 2\n~~~\n<!-- rules: -->\n~~~cowl\nx\n~~~\n", err: "line 5"},
		"a failed test":   {page: "~~~cowl\ntest \"t\" { expect 1 == 2 }\n~~~\n", err: "1 == 2"},
		"a passed test":   {page: "~~~cowl\ndefine f(n) = n\nf(1)\ntest \"t\" { expect f(1) == 1 }\n~~~\n"},
		"a faulty layer":  {page: "~~~cowl\nuse pool25d6\ndefine f(n) = nonesuch\n~~~\n", err: "nonesuch"},
		"a layer's value": {page: "~~~cowl\nuse pool25d6\nsetting n = 1  # → 2\n~~~\n", err: "unchecked"},
		"a failed sh":     {page: "~~~sh\ncowl () { return 3; }; cowl\n~~~\n", err: "[exit 3]"},
		"an excerpt":      {page: "~~~go\na()\n// …\n  c()\n~~~\n"},
		"made-up Go":      {page: "~~~go\na()\nc()\n~~~\n", err: "not an excerpt"},
		"an open block":   {page: "~~~cowl\n1\n", err: "never closed"},
	} {
		t.Run(name, func(t *testing.T) {
			page := strings.ReplaceAll(c.page, "~~~", "```")
			got, err := Run(t.Context(), page, t.TempDir(), "{\n\ta()\n\tb()\n\tc()\n}\n")
			if c.err != "" {
				if err == nil || !strings.Contains(err.Error(), c.err) {
					t.Errorf("got %v, want an error with %q", err, c.err)
				}
			} else if err != nil || got.Commands == 0 || got.Fresh != strings.Replace(page, c.wrong, c.right, 1) || (len(got.Mismatches) > 0) != (c.wrong != "") {
				t.Errorf("got %+v and %v", got, err)
			}
		})
	}
}
