package repl

import (
	"errors"
	"strings"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/lang/diag"
)

// inputName is what the runtime's messages call evaluated code.
const inputName = "input"

// A script knows where each entry of piped input began. The runtime counts each one's lines from 1.
type script struct {
	lines   int            // read so far
	starts  map[string]int // by an entry's text
	current string
}

func (s *script) add(entry string, line int) {
	if s.starts == nil {
		s.starts = map[string]int{}
	}
	s.starts[entry] = line
	s.current = entry
}

// place returns the position of an offset in an entry.
func (s *script) place(entry string, offset int) diag.Pos {
	above := s.starts[entry] - 1
	source := &diag.Source{Name: "stdin", Text: strings.Repeat("\n", above) + entry}
	return source.At(above + offset)
}

// Locate returns pos as a place in the script, if it is in code that came from one.
func (r *REPL) Locate(pos diag.Pos) diag.Pos {
	if !pos.Known() || pos.Source.Name != inputName {
		return pos
	}
	code := pos.Source.Text
	if at := strings.LastIndex(r.script.current, code); at >= 0 && prompt.IsCommand(r.script.current) {
		return r.script.place(r.script.current, at+pos.Offset)
	}
	if _, found := r.script.starts[code]; found {
		return r.script.place(code, pos.Offset)
	}
	return pos
}

// inScript returns an error that gives the line of the script that met it.
func (r *REPL) inScript(err error) error {
	if prompt.Interrupted(err) || errors.Is(err, prompt.ErrReported) {
		return err
	}
	faults := r.session.Located(prompt.FaultsOf(err))
	here := r.script.place(r.script.current, 0)
	for _, fault := range faults {
		switch {
		case !fault.Pos.Known():
			fault.Pos = here
		case fault.Pos.Source.Text != here.Source.Text && fault == faults[len(faults)-1]:
			fault.Related = append(fault.Related, diag.Note{Pos: here, Message: "the script had come to this line"})
		}
	}
	return faults
}
