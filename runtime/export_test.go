package runtime

// A bug must fail a test loudly, with its stack, and not pass for an ordinary error.
func init() { onBug = func(caught any) { panic(caught) } }
