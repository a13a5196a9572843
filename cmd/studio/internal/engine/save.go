package engine

import (
	"context"

	"github.com/cowl-lang/cowl/cmd/internal/prompt"
	"github.com/cowl-lang/cowl/cmd/internal/report"
	"github.com/cowl-lang/cowl/cmd/internal/session"
)

// open goes on from a save, under the rules that it names. If it names none, those in use are tried.
// Those are also taken if they are just the same as some that it names and the page lacks, as after a renaming.
func (t *table) open(ctx context.Context, save []byte) error {
	t.isOpening = true
	defer func() { t.isOpening = false }()
	s := t.session
	var lacking error
	if started := session.Summarize(save).Started; started != nil {
		var named prompt.Rules
		named, lacking = t.rulesNamed(started)
		if lacking == nil {
			s.Rules = named
		}
	}
	err := s.Step(ctx, "the opening of the save", func() error {
		changes, err := s.Current().Open(ctx, save, false)
		if lacking != nil && (err != nil || changes.Edited) {
			return lacking
		}
		if err != nil {
			return err
		}
		if changes.Edited {
			s.Err.In(report.Yellow).Line("The rules have changed since this game was saved.")
		}
		s.Warn(changes.Warnings)
		s.Resumed = true
		return nil
	})
	if err == nil {
		s.Core().ForgetHistory() // there is nothing to go back to before the save
	}
	return err
}

func (t *table) rulesNamed(started *session.SavedRules) (prompt.Rules, error) {
	rules := prompt.Rules{Settings: started.Settings}
	for _, layer := range started.Layers {
		name := layer.BuiltIn
		if layer.Path != "" {
			name = t.host.find(layer.Path)
		}
		if name == "" {
			return rules, prompt.Refusal("this game was played with %s", layer.Path).
				WithFix("open that in Write, or give that name back to the file that had it, and then come back")
		}
		rules.Layers = append(rules.Layers, name)
	}
	return rules, nil
}

func savedRules(rules prompt.Rules) *session.SavedRules {
	saved := &session.SavedRules{Settings: rules.Settings}
	for _, layer := range rules.Names() {
		if isBuiltIn(layer) {
			saved.Layers = append(saved.Layers, session.SavedLayer{BuiltIn: layer})
		} else {
			saved.Layers = append(saved.Layers, session.SavedLayer{Path: layer})
		}
	}
	return saved
}
