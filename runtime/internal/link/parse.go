package link

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime/internal/bug"
)

// A parsedFile is what came of reading one file.
type parsedFile struct {
	source  *diag.Source
	items   []lang.Item
	warning *diag.Diagnostic
	faults  diag.List
	err     error
	panic   any
}

// parseAll reads and parses files in parallel.
func (s *Stack) parseAll(ctx context.Context, files []Place) []parsedFile {
	parsed := make([]parsedFile, len(files))
	var next atomic.Int64
	var group sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(files)) {
		group.Go(func() {
			for {
				i := int(next.Add(1)) - 1
				if i >= len(files) {
					return
				}
				parsed[i].parse(ctx, files[i], s.Limits)
			}
		})
	}
	group.Wait()
	return parsed
}

func (p *parsedFile) parse(ctx context.Context, file Place, limits limit.Limits) {
	defer func() {
		if caught := recover(); caught != nil {
			p.panic = bug.Report(caught, diag.Pos{}) // fill panics again on the caller's goroutine, where it can be recovered
		}
	}()
	if ctx.Err() != nil {
		p.err = diag.New(diag.Pos{}, diag.Canceled, "stopped before it finished")
		return
	}
	p.source, p.warning, p.err = file.readWithWarning(ruleExtensions, limits.FileBytes)
	if p.err == nil && file.extension() == ".cowl" {
		p.items, p.faults = lang.Parse(p.source, limits)
	}
}
