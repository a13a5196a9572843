package engine

import (
	"regexp"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/runtime/present"
)

// A block is one part of what a command prints. Only one of its fields is set.
type block struct {
	Spans []span
	Table *report.Table
	Story present.Narration
}

// A span is some text in one style.
type span struct {
	Text  string
	Style report.Style
}

// A screen gathers what is printed, with its styles and tables kept for the page to lay out.
type screen struct{ blocks []block }

func (s *screen) printer() report.Printer { return report.NewPrinter(s, true) }

// styled matches one write of a printer that has a style.
var styled = regexp.MustCompile(`(?s)^\x1b\[(\d+)m(.*)\x1b\[0m(\n*)$`)

func (s *screen) Write(data []byte) (int, error) {
	written := span{Text: string(data)}
	if parts := styled.FindStringSubmatch(written.Text); parts != nil {
		written = span{Text: parts[2] + parts[3], Style: report.Style(parts[1])}
	}
	last := len(s.blocks) - 1
	switch {
	case last >= 0 && s.blocks[last].Spans != nil:
		s.blocks[last].Spans = append(s.blocks[last].Spans, written)
	case strings.TrimSpace(written.Text) != "":
		s.blocks = append(s.blocks, block{Spans: []span{written}})
	}
	return len(data), nil
}

// WriteTable makes a screen a [report.TableWriter].
func (s *screen) WriteTable(table report.Table) { s.blocks = append(s.blocks, block{Table: &table}) }

func (s *screen) tell(story present.Narration) {
	if len(story) > 0 {
		s.blocks = append(s.blocks, block{Story: story})
	}
}

// take returns what has been printed since it was last called.
func (s *screen) take() []block {
	blocks := s.blocks
	s.blocks = nil
	return blocks
}
