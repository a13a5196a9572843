package engine

import (
	"context"

	"github.com/cowl-lang/cowl/runtime"
	"github.com/cowl-lang/cowl/runtime/present"
)

type sceneRequest struct {
	project
	Scene string
}

// opening returns how a fight would start, with its sides.
func (c call) opening(ctx context.Context, r sceneRequest) (*runtime.Status, error) {
	rules, err := c.load(ctx, r.Files, r.rules())
	if err != nil {
		return nil, err
	}
	return rules.NewGame(runtime.Options{}).Opening(ctx, r.Scene)
}

// handout returns a page to print, with a scene's sides and all their sheets.
func (c call) handout(ctx context.Context, r sceneRequest) (string, error) {
	rules, err := c.load(ctx, r.Files, r.rules())
	if err != nil {
		return "", err
	}
	handout, err := rules.NewGame(runtime.Options{}).Handout(ctx, r.Scene)
	if err != nil {
		return "", err
	}
	return present.HandoutHTML(handout, rules.Title())
}
