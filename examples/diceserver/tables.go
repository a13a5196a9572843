package main

import (
	"context"
	"errors"
	"math/rand/v2"
	"net/http"
	"sync"
	"time"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/rulesets"
	"github.com/cowl-lang/cowl/runtime"
)

const (
	maxTables    = 64
	maxNameBytes = 64
	maxBodyBytes = 8 << 10
	// Cowl's limits are for one call, and a game can grow with each. So a table keeps only its save, of at most this size.
	maxSaveBytes = 256 << 10
	requestTime  = 2 * time.Second
)

func loadRules(ctx context.Context, name string) (*runtime.Ruleset, error) {
	loader := runtime.Loader{
		Library: rulesets.Library(),
		Limits: limit.Limits{
			FileBytes: maxSaveBytes, Dice: 1_000, Items: 10_000, Digits: 1_000, Bytes: 16 << 20, OddsOutcomes: 20_000, OddsBytes: 32 << 20,
		},
	}
	return loader.Load(ctx, runtime.Named(name))
}

// A service shares one Ruleset among all its tables.
type service struct {
	rules   *runtime.Ruleset
	timeout time.Duration

	mutex  sync.Mutex
	tables map[string]*table
}

func newService(rules *runtime.Ruleset) *service {
	return &service{rules: rules, timeout: requestTime, tables: map[string]*table{}}
}

// A table has one game, which belongs to the goroutine that has put a token in busy.
type table struct {
	busy  chan struct{}
	rules *runtime.Ruleset
	saved []byte // nil until its first roll
}

func (t *table) game(ctx context.Context) (*runtime.Game, error) {
	options := runtime.Options{Seed: rand.Uint64(), Trace: true}
	if t.saved == nil {
		return t.rules.NewGame(options), nil
	}
	game, _, err := t.rules.Open(ctx, t.saved, runtime.OpenOptions{Options: options})
	return game, err
}

// with waits for the table's game, for as long as ctx allows, and lends it to work.
func (t *table) with(ctx context.Context, work func() (any, error)) (any, error) {
	select {
	case t.busy <- struct{}{}:
		defer func() { <-t.busy }()
		return work()
	case <-ctx.Done():
		return nil, refusal{http.StatusServiceUnavailable, "busy", "this table is busy; try again"}
	}
}

// open starts a table, unless it is there already.
func (s *service) open(name string) error {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	switch {
	case s.tables[name] != nil:
	case len(name) > maxNameBytes:
		return refusal{http.StatusBadRequest, "bad-request", "this name is too long for a table"}
	case len(s.tables) >= maxTables:
		return refusal{http.StatusServiceUnavailable, "full", "there is no room for another table; DELETE one first"}
	default:
		s.tables[name] = &table{busy: make(chan struct{}, 1), rules: s.rules}
	}
	return nil
}

func (s *service) find(name string) (*table, error) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	if t := s.tables[name]; t != nil {
		return t, nil
	}
	return nil, refusal{http.StatusNotFound, "no-table", "there is no such table; PUT it first"}
}

func (s *service) close(name string) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	delete(s.tables, name)
}

func (t *table) roll(ctx context.Context, code string) (any, error) {
	game, err := t.game(ctx)
	if err != nil {
		return nil, err
	}
	result, err := game.Eval(ctx, code)
	if err != nil {
		return nil, err
	}
	saved, err := game.Save(ctx)
	if fault, ok := errors.AsType[*diag.Diagnostic](err); ok && fault.Code == diag.Limit {
		return nil, refusal{http.StatusTooManyRequests, "full", "this table has no room for that, and is as it was"}
	}
	if err != nil {
		return nil, err
	}
	t.saved = saved
	said := []string{}
	for happening := range result.Trace.All {
		if happening.Kind == "say" {
			said = append(said, happening.Label)
		}
	}
	return map[string]any{"value": result.Value, "said": said}, nil
}

func (t *table) odds(ctx context.Context, code string) (any, error) {
	game, err := t.game(ctx)
	if err != nil {
		return nil, err
	}
	odds, err := game.Odds(ctx, code)
	if err != nil {
		return nil, err
	}
	outcomes := make([]map[string]any, len(odds.Outcomes))
	for i, outcome := range odds.Outcomes {
		outcomes[i] = map[string]any{"value": outcome.Value, "p": outcome.P}
	}
	return map[string]any{"outcomes": outcomes, "left_out": odds.LeftOut}, nil
}
