package main

import (
	"context"
	"runtime/debug"
	"sync"
	"syscall/js"
	"time"

	"github.com/cowl-lang/cowl/cmd/studio/internal/engine"
)

// main gives the page's worker the functions that web/src/worker.ts declares, and then waits for calls.
func main() {
	debug.SetGCPercent(400) // the collector has no core of its own here
	ballast = make([]byte, 16<<20)
	e := engine.New()
	running := map[int]context.CancelFunc{}

	start := func(_ js.Value, args []js.Value) any {
		id, method, request := args[0].Int(), args[1].String(), args[2].String()
		ctx, cancel := context.WithCancel(context.Background())
		running[id] = cancel
		progress := func(doing string, done, of int) {
			js.Global().Call("cowlProgress", id, doing, done, of)
			letMessagesIn()
		}
		go func() {
			defer cancel()
			reply := e.Call(attentive{ctx}, method, []byte(request), progress)
			delete(running, id)
			js.Global().Call("cowlReply", id, string(reply))
		}()
		return nil
	}
	stop := func(_ js.Value, args []js.Value) any {
		if cancel := running[args[0].Int()]; cancel != nil {
			cancel()
		}
		return nil
	}
	js.Global().Set("cowlStart", js.FuncOf(start))
	js.Global().Set("cowlStop", js.FuncOf(stop))
	select {}
}

// An attentive context lets the page's messages in whenever the rules check whether they should stop.
type attentive struct{ context.Context }

func (a attentive) Err() error {
	letMessagesIn()
	return a.Context.Err()
}

var pause struct {
	sync.Mutex
	last time.Time
}

// letMessagesIn pauses now and then, since a worker gets a message only while every goroutine is blocked.
// The lock holds back the other calls in progress.
func letMessagesIn() {
	const interval = 40 * time.Millisecond
	pause.Lock()
	defer pause.Unlock()
	if time.Since(pause.last) < interval {
		return
	}
	over := make(chan struct{})
	resume := js.FuncOf(func(js.Value, []js.Value) any {
		close(over)
		return nil
	})
	defer resume.Release()
	js.Global().Call("setTimeout", resume, 0)
	<-over
	pause.last = time.Now()
}

// ballast makes the heap look large from the start, so that nothing is collected while the first rules load.
var ballast []byte
