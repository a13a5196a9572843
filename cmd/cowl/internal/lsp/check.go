package lsp

import (
	"context"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/cowl-lang/cowl/cmd/internal/assist"
	"github.com/cowl-lang/cowl/lang/diag"
)

// pause is how long the typing must stop before the rules are read again, unless a question needs them sooner.
const pause = 150 * time.Millisecond

// A check is one reading of the rules of every open document. The next edit cancels it.
type check struct {
	documents []*document
	cancel    context.CancelFunc
	hurry     func()
	loaded    chan struct{} // closed once the views are up to date
}

// A view is the best rules that we have for a document.
type view struct {
	assist.View
	uses   string    // the document's use lines; when those change, older rules are worthless
	errors diag.List // that keep the text as it stands from loading
	read   []string  // the files that the rules came from, unless they are partial
}

func (s *server) recheck() error {
	if s.check != nil {
		s.check.cancel()
	}
	ctx, cancel := context.WithCancel(s.lifetime)
	waiting, hurry := context.WithTimeout(ctx, pause)
	c := &check{cancel: cancel, hurry: hurry, loaded: make(chan struct{})}
	for _, id := range slices.Sorted(maps.Keys(s.documents)) {
		c.documents = append(c.documents, s.documents[id])
	}
	s.check = c
	s.background.Go(func() {
		<-waiting.Done()
		s.run(ctx, c)
	})
	return nil
}

func (s *server) run(ctx context.Context, c *check) {
	markLoaded := sync.OnceFunc(func() { close(c.loaded) })
	defer func() {
		markLoaded()
		bug := recover()
		if bug != nil {
			_ = s.client.ShowMessage(ctx, &protocol.ShowMessageParams{Type: protocol.MessageTypeError, Message: bugMessage})
		}
	}()
	loads := s.loadAll(ctx, c.documents)
	views := map[uri.URI]view{}
	for d, load := range loads {
		views[d.uri] = s.viewAfter(ctx, d, load)
	}
	s.unlessCanceled(ctx, func() { s.views = views })
	markLoaded()
	found := s.diagnose(ctx, c.documents, loads)
	s.unlessCanceled(ctx, func() { s.publish(c.documents, found) })
	if s.refreshesLens && ctx.Err() == nil {
		_ = s.client.CodeLensRefresh(s.lifetime) // a total may hang on another file; failing this, it waits for an edit
	}
}

// unlessCanceled keeps a slow check from overwriting what a later one found.
func (s *server) unlessCanceled(ctx context.Context, change func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if ctx.Err() == nil {
		change()
	}
}

// loadAll loads each document as part of the first of its roots that has the fewest errors.
func (s *server) loadAll(ctx context.Context, documents []*document) map[*document]*load {
	chosen := map[*document]*load{}
	byRoot := map[[2]string]*load{}
	for _, d := range documents {
		if !d.isRules() || ctx.Err() != nil {
			continue
		}
		files := newOverlay(d.volume, documents)
		if d.builtIn {
			ruleset, _, _ := strings.Cut(d.name, "/")
			chosen[d] = s.library.load(ctx, files, ruleset, true)
			continue
		}
		for _, root := range files.roots(d) {
			key := [2]string{d.volume, root}
			if byRoot[key] == nil {
				byRoot[key] = s.library.load(ctx, files, root, false)
			}
			if chosen[d] == nil || len(byRoot[key].errors) < len(chosen[d].errors) {
				chosen[d] = byRoot[key]
			}
			if chosen[d].rules != nil {
				break
			}
		}
	}
	return chosen
}

func (s *server) viewAfter(ctx context.Context, d *document, latest *load) view {
	uses := d.uses()
	old := s.viewOf(d)
	switch {
	case latest.rules != nil:
		return view{assist.View{Rules: latest.rules}, uses, latest.errors, latest.read}
	case old.Rules != nil && old.Freshness != assist.Partial && old.uses == uses:
		return view{assist.View{Rules: old.Rules, Freshness: assist.LastGood}, uses, latest.errors, old.read}
	}
	return view{assist.View{Rules: s.library.salvage(ctx, latest), Freshness: assist.Partial}, uses, latest.errors, nil}
}

func (d *document) uses() string { return strings.Join(assist.ItemsOf(d.plain, "use"), "\n") }

func (s *server) viewOf(d *document) view {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	return s.views[d.uri]
}

// recent returns a view that may be a few keystrokes old, so that typing never waits for the rules to load.
func (s *server) recent(d *document) view {
	if v := s.viewOf(d); v.Rules != nil && v.uses == d.uses() {
		return v
	}
	_, v, _ := s.settled(d.uri)
	return v
}

// settled returns an open document and its view as of the latest edit. ok is false if there are no rules to go by.
func (s *server) settled(id uri.URI) (d *document, v view, ok bool) {
	d = s.documents[id]
	if d == nil {
		return nil, view{}, false
	}
	s.check.hurry()
	<-s.check.loaded
	v = s.viewOf(d)
	return d, v, v.Rules != nil
}
