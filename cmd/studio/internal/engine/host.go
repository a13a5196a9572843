package engine

import (
	"context"
	"maps"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/study"
	"github.com/cowl-lang/cowl/runtime"
)

// A host gives the prompt the page's files in place of a disk.
type host struct {
	call
	files map[string]string
}

func newSession(h *host, out *screen, rules prompt.Rules, seed uint64) *prompt.Session {
	printer := out.printer()
	return &prompt.Session{
		Out: printer, Err: printer, Host: h, Commands: prompt.Commands(),
		Rules: rules, Seed: seed, Seeded: true, InREPL: true, Offered: out.offer, LateOdds: true, UndoesAnswers: true,
	}
}

func (h *host) Load(ctx context.Context, rules prompt.Rules) (*runtime.Ruleset, error) {
	return h.load(ctx, h.files, rules)
}

func (h *host) Exists(path string) bool {
	return slices.ContainsFunc(h.Paths(""), func(name string) bool { return strings.HasPrefix(name+"/", path+"/") })
}

func (h *host) Expand(typed string) string { return typed }
func (h *host) Paths(string) []string      { return slices.Sorted(maps.Keys(h.files)) }

func noDisk() error {
	return prompt.Refusal("a page cannot write to your disk").WithFix("leave out the file's name")
}

func (h *host) CheckFolder(string) error                   { return noDisk() }
func (h *host) WritePage(_, _ string) (string, error)      { return "", noDisk() }
func (h *host) DrawChart(_, _ string, _ study.Chart) error { return noDisk() }

func (h *host) NewMeter() prompt.Meter { return meter(h.progress) }

type meter Progress

func (m meter) Show(doing string, done, of int) { m(doing, done, of) }
func (meter) Clear()                            {}

// find returns the file or folder that a path from someone's disk ends in, or "".
func (h *host) find(path string) string {
	for path != "" && !h.Exists(path) {
		_, path, _ = strings.Cut(path, "/")
	}
	return path
}
