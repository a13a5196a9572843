package runtime

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/runtime/internal/chance"
	"github.com/cowl-lang/cowl/runtime/internal/save"
)

const (
	saveFormat = "cowl saved game"
	// saveVersion rises when an older Cowl would misread a save. Every earlier version must still open.
	saveVersion = 1
)

type saveHeader struct {
	Format  string `json:"format"`
	Version int    `json:"version"`
}

type savedGame struct {
	// Rules is a digest of the rules that are not built in. Built-in rules may be corrected from one release to the next,
	// and a save must outlive that, so they are listed only by name.
	Rules    string         `json:"rules"`
	BuiltIn  []string       `json:"built_in,omitempty"`
	Outline  *outline       `json:"outline,omitempty"` // nil in the saves of the first release
	Declared []string       `json:"declared,omitempty"`
	Chance   *chance.Source `json:"chance"`
	State    *save.Snapshot `json:"state"`
}

type saveFile struct {
	saveHeader
	Checksum string          `json:"checksum"`
	Game     json.RawMessage `json:"game"`
}

// checksum is of the JSON's tokens, so that an editor or a mail program may change its spacing.
func checksum(game json.RawMessage) (string, error) {
	compact, err := json.Marshal(game)
	sum := sha256.Sum256(compact)
	return hex.EncodeToString(sum[:]), err
}

// Save returns the whole game as JSON: its state, its generator, and what has been declared in it.
// The rules that it was loaded from are not included.
func (g *Game) Save(ctx context.Context) ([]byte, error) {
	snapshot, err := g.snapshotWithin(ctx, g.rules.stack.Limits.FileBytes)
	if err != nil {
		return nil, err
	}
	saved := savedGame{Outline: g.base.outline(g.declared, g.rules), Declared: g.declared, Chance: g.loop.Chance, State: snapshot}
	saved.Rules, saved.BuiltIn = g.base.stack.Fingerprint()
	file := saveFile{saveHeader: saveHeader{saveFormat, saveVersion}}
	file.Game, err = json.Marshal(saved)
	if err != nil {
		return nil, err
	}
	file.Checksum, err = checksum(file.Game)
	if err != nil {
		return nil, err
	}
	data, err := json.MarshalIndent(file, "", " ")
	if most := g.rules.stack.Limits.FileBytes; len(data) >= most {
		return nil, limit.Exceeded(most, "bytes in a saved game")
	}
	return append(data, '\n'), err
}

func saveError(format string, args ...any) *diag.Diagnostic {
	return diag.New(diag.Pos{}, diag.Save, format, args...)
}

// readSave checks that a save is whole, and of the same game as these rules.
func (r *Ruleset) readSave(data []byte) (*savedGame, error) {
	limits := r.stack.Limits
	if len(data) > limits.FileBytes {
		return nil, limit.Exceeded(limits.FileBytes, "bytes in a saved game")
	}
	damaged := saveError("this saved game is damaged, or is not a saved game")
	text, err := diag.Decode("the saved game", data)
	if err != nil {
		return nil, damaged
	}
	var file saveFile
	if err := json.Unmarshal([]byte(text.Text), &file.saveHeader); err != nil || file.Format != saveFormat || file.Version < 1 {
		return nil, damaged
	}
	if file.Version > saveVersion {
		return nil, saveError("this game was saved by a newer Cowl, in format %d", file.Version).WithFix("update Cowl to open it")
	}
	var saved savedGame
	if err := json.Unmarshal([]byte(text.Text), &file); err != nil {
		return nil, damaged
	}
	if err := json.Unmarshal(file.Game, &saved); err != nil || saved.Chance == nil || saved.State == nil {
		return nil, damaged
	}
	if sum, err := checksum(file.Game); err != nil || sum != file.Checksum {
		return nil, damaged
	}
	if _, builtIn := r.stack.Fingerprint(); !slices.Equal(builtIn, saved.BuiltIn) {
		builtOn := cmp.Or(strings.Join(saved.BuiltIn, " and "), "no built-in ruleset")
		return nil, saveError("this game was saved under other rules, built on %s", builtOn).WithFix("load those rules first")
	}
	return &saved, nil
}

// Restore replaces the game with one that [Game.Save] wrote under the same rules. Playing on from there gives the same
// results as never stopping. It is a step like any other, which [Game.Undo] takes back; see also [Ruleset.Open].
func (g *Game) Restore(ctx context.Context, data []byte) error {
	return g.atomically(func() error {
		saved, err := g.base.readSave(data)
		if err != nil {
			return err
		}
		if digestOf(g.base) != saved.Rules {
			return saveError("the rules have changed since this game was saved").
				WithFix("open it with the files and settings that it was saved with; after that you can change them and reload")
		}
		rules, err := redeclared(ctx, g.base, saved.Declared)
		if err != nil {
			return err
		}
		findings, err := g.resume(ctx, saved, retyping{rules: rules, declared: saved.Declared}, false)
		for _, finding := range findings {
			if finding.Kind == save.Undeclared {
				return saveError("the rules have changed since this game was saved, and it would lose %s", finding.Text)
			}
		}
		return err
	})
}

// resume makes the game a saved one, under the rules that its declarations have made.
func (g *Game) resume(ctx context.Context, saved *savedGame, typed retyping, edited bool) ([]save.Finding, error) {
	g.declared = typed.declared
	g.ended, g.plan, g.secrets = nil, nil, nil
	saved.Chance.Dice = g.options.Dice
	return g.enterEdited(ctx, typed.rules, saved.State, saved.Chance, edited)
}

func digestOf(rules *Ruleset) string {
	digest, _ := rules.stack.Fingerprint()
	return digest
}
