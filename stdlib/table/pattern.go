package table

import (
	"regexp"
	"sync"
)

// lazyRegexp is [regexp.MustCompile], on first use. This package's patterns are large and most tables need few of them,
// so compiling them all would slow the start of every program.
func lazyRegexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
