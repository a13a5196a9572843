// Package rulesets holds the games that come with Cowl.
package rulesets

import (
	"context"
	"embed"
	"io/fs"

	"github.com/cowl-lang/cowl/runtime"
)

//go:embed supers3d6 roughmagic pool25d6 supersred murpg
var files embed.FS

// Library returns the built-in rulesets, a folder each, for a [runtime.Loader].
func Library() fs.FS { return files }

// Load loads one built-in ruleset, with any further layers on top.
func Load(ctx context.Context, name string, layers ...runtime.Source) (*runtime.Ruleset, error) {
	return runtime.Loader{Library: files}.Load(ctx, append([]runtime.Source{runtime.Named(name)}, layers...)...)
}
