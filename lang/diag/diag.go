// Package diag describes what is wrong with a rule text, and where, in words for someone who has never programmed.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// A Code names a kind of fault. Codes are stable; the wording of messages is not.
type Code string

// The codes.
const (
	Syntax    Code = "syntax"         // the text is not Cowl
	File      Code = "file"           // a file is missing, unreadable or out of bounds
	Unknown   Code = "unknown-name"   // nothing has this name
	Ambiguous Code = "ambiguous"      // this could mean two things
	Duplicate Code = "duplicate"      // a name is declared twice
	Clash     Code = "clash"          // two layers change the same item
	Dropped   Code = "dropped"        // a rule needs what a layer dropped
	Misplaced Code = "misplaced"      // this item or word does not belong here
	TooEarly  Code = "too-early"      // a step is read before it is set
	Cycle     Code = "cycle"          // something depends on itself
	Impure    Code = "impure"         // something that must be steady rolls, asks or changes the game
	Type      Code = "type"           // a value of the wrong kind
	Arguments Code = "arguments"      // a call with missing or extra arguments
	Range     Code = "range"          // a value of the right kind that cannot be used
	Dice      Code = "dice"           // a dice term that cannot be rolled
	Table     Code = "table"          // a faulty table, or a key with no row
	Scripted  Code = "scripted"       // scripted dice or cards do not fit what was rolled
	Lua       Code = "lua"            // a fault inside a Lua block
	Refused   Code = "refused"        // a require, or a spend, said no
	Expect    Code = "expect"         // a test's expectation does not hold
	Unread    Code = "unread"         // nothing reads this value
	Suspect   Code = "suspect"        // this runs, but is almost surely not what was meant
	Problem   Code = "sheet-problem"  // a sheet breaks a rule of its game
	Save      Code = "save"           // a saved game cannot be opened
	Host      Code = "host"           // the embedding program failed, or gave something that cannot be used
	Limit     Code = "limit"          // the work is past a limit
	Canceled  Code = "canceled"       // the caller stopped the work
	Internal  Code = "internal-error" // a bug in Cowl itself
)

// A Diagnostic is one error or warning.
type Diagnostic struct {
	Code    Code
	Warning bool
	Pos     Pos
	Message string // what is wrong
	Fix     string // the likely remedy; may be empty
	Related []Note // other places that take part
	Edit    *Edit  // makes the Fix, if one change to the text does

	cause error
}

// A Note points at a second place.
type Note struct {
	Pos     Pos
	Message string
}

// An Edit puts New in place of the text Old, which starts at Pos.
type Edit struct {
	Pos      Pos
	Old, New string
}

// New returns an error at pos. Code that does not know the place passes Pos{}, and its caller uses [From].
func New(pos Pos, code Code, format string, args ...any) *Diagnostic {
	return &Diagnostic{Code: code, Pos: pos, Message: fmt.Sprintf(format, args...)}
}

// From returns err as a Diagnostic, placed at pos unless it already has a place. Any other kind of error is the host's.
func From(err error, pos Pos) *Diagnostic {
	d, ok := errors.AsType[*Diagnostic](err)
	if !ok {
		return &Diagnostic{Code: Host, Pos: pos, Message: err.Error(), cause: err}
	}
	placed := *d
	if !placed.Pos.Known() {
		placed.Pos = pos
	}
	return &placed
}

// WithFix sets the remedy and returns d.
func (d *Diagnostic) WithFix(format string, args ...any) *Diagnostic {
	d.Fix = fmt.Sprintf(format, args...)
	return d
}

// WithEdit sets the change to the text that makes the remedy, and returns d.
func (d *Diagnostic) WithEdit(pos Pos, old, replacement string) *Diagnostic {
	d.Edit = &Edit{pos, old, replacement}
	return d
}

// WithNote adds a second place and returns d.
func (d *Diagnostic) WithNote(pos Pos, format string, args ...any) *Diagnostic {
	d.Related = append(slices.Clip(d.Related), Note{pos, fmt.Sprintf(format, args...)})
	return d
}

// Error returns the place, the message and the fix on one line.
func (d *Diagnostic) Error() string {
	text := d.Message
	if d.Pos.Known() {
		text = d.Pos.String() + ": " + text
	}
	if d.Fix != "" {
		text += " (" + d.Fix + ")"
	}
	return text
}

// Unwrap returns the host's error, or the context's, if that is what d reports.
func (d *Diagnostic) Unwrap() error { return d.cause }

// A List is all the diagnostics of one run.
type List []*Diagnostic

// Error returns one line for each diagnostic.
func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Unwrap lets errors.As find the first diagnostic.
func (l List) Unwrap() []error {
	errs := make([]error, len(l))
	for i, d := range l {
		errs[i] = d
	}
	return errs
}

// Failed reports whether l holds anything worse than warnings.
func (l List) Failed() bool {
	return slices.ContainsFunc(l, func(d *Diagnostic) bool { return !d.Warning })
}

// Sorted returns l by file and place, with one diagnostic for each code and place:
// an inherited item is checked once for every heir, but is wrong only once.
func (l List) Sorted() List {
	file := func(d *Diagnostic) string {
		if !d.Pos.Known() {
			return ""
		}
		return d.Pos.Source.Name
	}
	sorted := slices.Clone(l)
	slices.SortStableFunc(sorted, func(a, b *Diagnostic) int {
		return cmp.Or(cmp.Compare(file(a), file(b)), cmp.Compare(a.Pos.Offset, b.Pos.Offset), cmp.Compare(a.Code, b.Code))
	})
	return slices.CompactFunc(sorted, func(a, b *Diagnostic) bool {
		return a.Pos == b.Pos && a.Code == b.Code && (a.Message == b.Message || a.Pos.Known() && a.Code != Problem)
	})
}

// All returns the diagnostics that err holds, or err as a single one.
func All(err error) List {
	if err == nil {
		return nil
	}
	if list, ok := errors.AsType[List](err); ok {
		return list
	}
	return List{From(err, Pos{})}
}
