package repl

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"golang.org/x/term"

	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// A reader gives lines of input. It returns io.EOF at the end, and context.Canceled for Ctrl-C.
type reader interface {
	Line(prompt string) (string, error)
	// Secret reads a line without showing it.
	Secret(prompt string) (string, error)
	// GoesOn reports whether more has already arrived that belongs with the last line, such as an else.
	GoesOn() bool
	// Remember adds an entry to the history.
	Remember(entry string)
	Close()
}

// A completer returns the ways to finish the text before the cursor, and the part of that text which they all follow.
type completer func(before string) (head string, endings []string)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func openReader(messages report.Printer, complete completer) reader {
	if canEdit() {
		return openEditor(messages, complete)
	}
	plain := &plainReader{source: bufio.NewReader(os.Stdin), prompts: report.NewPrinter(io.Discard, false)}
	if isTerminal(os.Stdin) {
		plain.prompts = messages
		plain.typed = true
	}
	return plain
}

// nextLinePatience is how long to wait for a line that may carry on the last. A program that writes one line and
// waits for its result must not wait for ever.
const nextLinePatience = 150 * time.Millisecond

// A plainReader reads a script, or a terminal that cannot be edited on.
type plainReader struct {
	source  *bufio.Reader
	prompts report.Printer
	typed   bool         // a person is typing at a terminal
	begun   bool         // a line has been read
	ahead   []string     // lines that have arrived and not been asked for
	coming  chan arrival // the read that is under way, if any
	ended   error
}

// An arrival is the result of one read.
type arrival struct {
	lines []string
	err   error
}

func (p *plainReader) Line(prompt string) (string, error) {
	p.prompts.Print(prompt)
	if len(p.ahead) == 0 && p.ended == nil {
		if err := Interruptibly(p.wait); err != nil {
			p.prompts.Line("")
			return "", err
		}
	}
	if len(p.ahead) == 0 {
		return "", p.ended
	}
	line := p.ahead[0]
	p.ahead = p.ahead[1:]
	return line, nil
}

// wait adds the next lines to p.ahead. If ctx ends first, the read goes on, and the next wait picks it up.
func (p *plainReader) wait(ctx context.Context) error {
	if p.coming == nil {
		p.coming = make(chan arrival, 1)
		go func(to chan<- arrival) { to <- p.read() }(p.coming)
	}
	select {
	case next := <-p.coming:
		p.ahead = append(p.ahead, next.lines...)
		p.ended = next.err
		p.coming = nil
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

// read reads one line. If a script's first line is not whole text by itself, the script cannot be cut at a newline
// byte, so all of it is read and decoded at once.
func (p *plainReader) read() arrival {
	data, err := p.readLine(nil)
	if !p.begun && !p.typed && !isWholeLine(data) {
		for err == nil {
			data, err = p.readLine(data)
		}
	}
	p.begun = true
	if len(data) > mostLineBytes {
		return arrival{err: err}
	}
	source, fault := diag.Decode("stdin", data)
	if fault != nil {
		return arrival{err: fault}
	}
	next := arrival{err: err}
	for line := range strings.Lines(source.Text) {
		next.lines = append(next.lines, strings.TrimSuffix(line, "\n"))
	}
	return next
}

var mostLineBytes = limit.Limits{}.OrDefaults().FileBytes

// readLine appends the input to data, up to and including the next newline byte.
func (p *plainReader) readLine(data []byte) ([]byte, error) {
	for {
		part, err := p.source.ReadSlice('\n')
		data = append(data, part...)
		if len(data) > mostLineBytes {
			return data, limit.Exceeded(mostLineBytes, "bytes in a line")
		}
		if !errors.Is(err, bufio.ErrBufferFull) {
			return data, err
		}
	}
}

// isWholeLine reports whether the newline byte that ends data is a line break, and all of one.
// It is if data decodes to a line, and still decodes without that byte.
func isWholeLine(data []byte) bool {
	line, err := diag.Decode("", data)
	if err != nil || !strings.HasSuffix(line.Text, "\n") {
		return false
	}
	_, err = diag.Decode("", data[:len(data)-1])
	return err == nil
}

func (p *plainReader) GoesOn() bool {
	if p.typed {
		return false
	}
	ctx, cancel := context.WithTimeout(context.Background(), nextLinePatience)
	defer cancel()
	for i := 0; ; i++ {
		for i == len(p.ahead) {
			if p.ended != nil {
				return false
			}
			if err := p.wait(ctx); err != nil {
				return false
			}
		}
		if line := strings.TrimSpace(p.ahead[i]); line != "" && line[0] != '#' {
			return joins().MatchString(line)
		}
	}
}

func (p *plainReader) Secret(prompt string) (string, error) {
	if p.coming != nil || len(p.ahead) > 0 || p.source.Buffered() > 0 {
		return p.Line(prompt) // it was typed ahead, and has been shown already
	}
	p.prompts.Print(prompt)
	typed, err := term.ReadPassword(int(os.Stdin.Fd()))
	p.prompts.Line("")
	return string(typed), err
}

func (p *plainReader) Remember(string) {}

func (p *plainReader) Close() {}
