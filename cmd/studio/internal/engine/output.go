package engine

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

// A block is one part of what a command prints. Only one of its fields is set.
type block struct {
	Spans []span
	Table *report.Table
	Story present.Narration
	Fault *message
	Trace []happening
	Sheet string // as rules, ready to paste
}

// A span is some text in one style.
type span struct {
	Text  string
	Style report.Style
	// Replay, if it is set, is what the text tells the user to type.
	Replay *replay
}

// A replay is the request to run that shows one trial again.
type replay struct{ Input, Seed string }

// A screen gathers what is printed, with its styles and tables kept for the page to lay out.
type screen struct {
	project   project
	hasCharts bool
	blocks    []block
	offered   []prompt.Replay
}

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
		s.blocks[last].Spans = append(s.blocks[last].Spans, s.withReplay(written)...)
	case strings.TrimSpace(written.Text) != "":
		s.blocks = append(s.blocks, block{Spans: s.withReplay(written)})
	}
	return len(data), nil
}

func (s *screen) offer(replay prompt.Replay) { s.offered = append(s.offered, replay) }

// withReplay splits a span that ends in the text of a replay.
func (s *screen) withReplay(whole span) []span {
	line := strings.TrimRight(whole.Text, "\n")
	for _, offered := range s.offered {
		if before, endsInIt := strings.CutSuffix(line, offered.Text); endsInIt {
			request := &replay{offered.Input, strconv.FormatUint(offered.Seed, 10)}
			return []span{{Text: before, Style: whole.Style}, {Text: offered.Text, Replay: request}, {Text: whole.Text[len(line):]}}
		}
	}
	return []span{whole}
}

// WriteFault makes a screen a [report.FaultWriter].
func (s *screen) WriteFault(fault *diag.Diagnostic) {
	m := s.project.messageOf(fault)
	for i, note := range m.Notes {
		m.Notes[i].Spans = s.withReplay(note.Spans[0])
	}
	s.blocks = append(s.blocks, block{Fault: &m})
}

// WriteTrace makes a screen a [report.TraceWriter].
func (s *screen) WriteTrace(trace runtime.Trace) {
	if len(trace) > 0 {
		s.blocks = append(s.blocks, block{Trace: happeningsOf(trace)})
	}
}

// DrawsCharts makes a screen a [report.ChartDrawer].
func (s *screen) DrawsCharts() bool { return s.hasCharts }

// WriteSheet makes a screen a [report.SheetWriter].
func (s *screen) WriteSheet(text string) { s.blocks = append(s.blocks, block{Sheet: text}) }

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
