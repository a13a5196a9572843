// Package lazy puts off work that would otherwise slow the start of every program.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp is [regexp.MustCompile], on first use.
func Regexp(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}
