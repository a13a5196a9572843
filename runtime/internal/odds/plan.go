package odds

import (
	"github.com/cowl-lang/cowl/lang/diag"
)

// A Plan says where a question cannot put off its rolls. The odds start by hoping that it can everywhere. When that
// proves wrong, they revise the plan and start the question again, so no answer ever rests on a wrong hope.
type Plan struct {
	// IsRevised is set when the question must start again.
	IsRevised bool

	atOnce map[any]bool
	seen   map[any]uint
}

// ErrRevised abandons a question whose plan has been revised.
var ErrRevised = diag.New(diag.Pos{}, diag.Internal, "the odds had to start again")

// RollsAtOnce reports whether the code at a site must make its rolls where it stands.
func (p *Plan) RollsAtOnce(site any) bool { return p.atOnce[site] }

// RollAtOnce revises the plan for a site. It returns the error to abandon the question with.
func (p *Plan) RollAtOnce(site any) error {
	if p.atOnce == nil {
		p.atOnce = map[any]bool{}
	}
	p.IsRevised = p.IsRevised || !p.atOnce[site] // if it is not new, then the error is a bug's, and is reported
	p.atOnce[site] = true
	clear(p.seen) // a hand that is given up may have been all that looked at whole cards
	return ErrRevised
}

// See notes that some properties of a deck's cards are read, a bit for each, and returns all of those that are.
// It returns an error, to abandon the question with, if cards may have been drawn without regard to one of them.
func (p *Plan) See(deck any, properties uint) (all uint, err error) {
	if p.seen == nil {
		p.seen = map[any]uint{}
	}
	before := p.seen[deck]
	p.seen[deck] |= properties
	if before != 0 && p.seen[deck] != before {
		p.IsRevised = true
		err = ErrRevised
	}
	return p.seen[deck], err
}
