package repl

import (
	"context"
	"io"
	"os"
	"os/signal"
	"syscall"
)

// An Ended is the end of a prompt that the system asked for, as it does when a terminal closes.
type Ended struct{ Signal syscall.Signal }

func (e Ended) Error() string { return "ended by the signal " + e.Signal.String() }

// watchForEnd catches the system's requests to end, if a person is at the prompt, so that their game can be kept first.
func (r *REPL) watchForEnd() {
	if r.interactive || r.Scripted() {
		return
	}
	r.interactive = true
	requests := make(chan os.Signal, 1)
	for _, request := range []os.Signal{syscall.SIGHUP, syscall.SIGTERM} {
		if !signal.Ignored(request) {
			signal.Notify(requests, request)
		}
	}
	go func() {
		number, _ := (<-requests).(syscall.Signal)
		r.end(Ended{number})
	}()
}

// untilEnded reads, but gives up as at the end of the input if the prompt is asked to end first.
func (r *REPL) untilEnded(read func(prompt string) (string, error), prompt string) (string, error) {
	if !r.interactive {
		return read(prompt)
	}
	if r.alive.Err() != nil {
		return "", io.EOF
	}
	type answer struct {
		line string
		err  error
	}
	answers := make(chan answer, 1)
	go func() {
		line, err := read(prompt)
		answers <- answer{line, err}
	}()
	select {
	case a := <-answers:
		return a.line, a.err
	case <-r.alive.Done():
		r.session.Err.Line("")
		return "", io.EOF
	}
}

// interruptibly runs work with a context that Ctrl-C, or a request to end, cancels.
func (r *REPL) interruptibly(work func(context.Context) error) error {
	return Interruptibly(func(ctx context.Context) error {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(r.alive, cancel)()
		return work(ctx)
	})
}
