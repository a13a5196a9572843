//go:build unix

package transcript

import "testing"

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
