//go:build unix

package repl

import (
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/peterh/liner"
)

// A terminal keeps line editing working across Ctrl-Z and fg. A shell sets the terminal's mode for itself when a
// program stops, and leaves it to the program to set its own again.
type terminal struct {
	continued chan os.Signal

	mutex   sync.Mutex
	shell   liner.ModeApplier // the mode that Cowl was started in
	editing liner.ModeApplier // liner's, between prompts; nil unless the terminal is being watched
	wanted  liner.ModeApplier // the one to go on in
}

// newTerminal must come before liner has changed the mode.
func newTerminal() *terminal {
	return &terminal{continued: make(chan os.Signal, 1), shell: currentMode()}
}

// currentMode returns nil if the terminal has gone.
func currentMode() liner.ModeApplier {
	mode, err := liner.TerminalMode()
	if err != nil {
		return nil
	}
	return mode
}

func apply(mode liner.ModeApplier) {
	if mode != nil {
		_ = mode.ApplyMode() // if the terminal has gone, the next read says so
	}
}

// watch notes the mode that liner has set, and restores it whenever Cowl goes on after being stopped.
func (t *terminal) watch() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.editing = currentMode()
	t.wanted = t.editing
	signal.Notify(t.continued, syscall.SIGCONT)
	go func() {
		for range t.continued {
			t.resume()
		}
	}()
}

func (t *terminal) stopWatching() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	signal.Stop(t.continued)
	t.editing, t.wanted = nil, nil
}

// resetMode puts the terminal in liner's mode for between prompts.
func (t *terminal) resetMode() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	t.wanted = t.editing
	apply(t.wanted)
}

// suspend does for Ctrl-Z at a prompt what the terminal itself does at other times.
func (t *terminal) suspend() {
	t.mutex.Lock()
	t.wanted = currentMode()
	apply(t.shell)
	const wholeJob = 0
	_ = syscall.Kill(wholeJob, syscall.SIGTSTP)
	t.mutex.Unlock()

	// Where there is no shell to go back to, the system drops the signal, and nothing would say to go on.
	const timeToStop = 250 * time.Millisecond
	time.AfterFunc(timeToStop, t.resume)
}

func (t *terminal) resume() {
	t.mutex.Lock()
	defer t.mutex.Unlock()
	apply(t.wanted)
	_ = syscall.Kill(os.Getpid(), syscall.SIGWINCH) // this has liner draw the line again
}
