//go:build !unix

package repl

// A terminal has nothing to do on a system without job control.
type terminal struct{}

func newTerminal() *terminal { return &terminal{} }

func (*terminal) watch()        {}
func (*terminal) stopWatching() {}
func (*terminal) resetMode()    {}
func (*terminal) suspend()      {}
