package repl

import (
	"io"
	"os"
	goruntime "runtime"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/peterh/liner"
)

// pasteGap is the silence that ends a paste.
const pasteGap = 15 * time.Millisecond

const ctrlZ = "\x1a"

// newLiner starts liner on input that has been through tidyPaste. Liner takes a paste for typing, and hides what is
// still to come, so this is the only place where the lines of a paste can be seen together.
// Liner also ignores Ctrl-Z, so that key calls suspend instead.
func newLiner(suspend func()) *liner.State {
	if goruntime.GOOS == "windows" { // there liner reads the console's events, and not a file
		return liner.NewLiner()
	}
	tidied, feed, err := os.Pipe()
	if err != nil {
		return liner.NewLiner()
	}
	keyboard := os.Stdin
	go func() {
		relay(keyboard, feed, suspend)
		_ = feed.Close() // liner then sees the end of input
	}()
	os.Stdin = tidied // liner reads os.Stdin, but sets its modes on the terminal itself
	defer func() { os.Stdin = keyboard }()
	return liner.NewLiner()
}

// relay passes on single keys at once, and whatever arrives faster than typing as one tidied paste.
func relay(keyboard io.Reader, to io.Writer, suspend func()) {
	chunks := make(chan string)
	go func() {
		defer close(chunks)
		buffer := make([]byte, 4096)
		for {
			n, err := keyboard.Read(buffer)
			if err != nil {
				return
			}
			chunks <- string(buffer[:n])
		}
	}()
	for burst := range chunks {
		if burst == ctrlZ {
			suspend()
			continue
		}
		if len(burst) > 1 && burst[0] != '\x1b' {
			burst = tidyPaste(burst + restOfBurst(chunks))
		}
		if _, err := io.WriteString(to, burst); err != nil {
			return
		}
	}
}

func restOfBurst(chunks <-chan string) string {
	var rest strings.Builder
	for {
		select {
		case chunk, open := <-chunks:
			rest.WriteString(chunk)
			if !open {
				return rest.String()
			}
		case <-time.After(pasteGap):
			return rest.String()
		}
	}
}

// tidyPaste gives each line one ending, keeps tabs from asking for completion, and marks each line that the next carries on.
func tidyPaste(paste string) string {
	paste = strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(paste)
	severalLines := strings.Contains(strings.TrimSuffix(paste, "\n"), "\n")
	var tidy strings.Builder
	for i := range len(paste) {
		c := paste[i]
		switch {
		case c == '\t' && (severalLines || !completes(paste[:i], paste[i+1:])):
			tidy.WriteByte(' ')
		case c == '\n' && joins().MatchString(paste[i:]):
			tidy.WriteString(goesOnMark + "\n")
		default:
			tidy.WriteByte(c)
		}
	}
	return tidy.String()
}

// completes reports whether a tab within one line is a request for completion, as it may be over a slow link.
func completes(before, after string) bool {
	last, _ := utf8.DecodeLastRuneInString(before)
	next, _ := utf8.DecodeRuneInString(after)
	return after == "" || next == '\t' || !strings.ContainsRune("=|", next) && (unicode.IsLetter(last) || strings.ContainsRune("._:", last))
}
