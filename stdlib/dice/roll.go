package dice

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/cowl-lang/cowl/lang/limit"
)

// dicePerStep is how many dice are rolled, or looked at by a part, for one step of the meter.
const dicePerStep = 4

// A Source is where all chance comes from.
type Source interface {
	// Face returns a number from low to high inclusive. A dF asks for -1 to 1, and a d66 for 1 to 6 twice.
	Face(low, high int64) (int64, error)
}

// A Die is one die of a finished roll.
type Die struct {
	Face    int64 // after rerolls, clamps and !!
	Dropped bool
	Hit     bool // counted by cs
}

// A Roller rolls terms. It reuses its buffers, so it belongs to one goroutine.
type Roller struct {
	Source Source
	Meter  *limit.Meter

	shape  shape
	sides  int64
	rolled int // dice asked of the Source for this term
	dice   []Die
	events []event
	ranked []int // indexes of dice, for keeps and drops
}

// Roll rolls t and returns its total, or its count of hits. It asks the Source for the term's first dice,
// and then, part by part and die by die, for rerolls and explosions.
func (r *Roller) Roll(t Term) (int64, error) {
	r.shape = t.shape
	r.sides = t.sides.n
	r.rolled = 0
	r.dice = r.dice[:0]
	r.events = r.events[:0]
	if t.Holes() > 0 {
		return 0, fault("%s cannot be rolled until its computed numbers are known", t)
	}
	if t.count.n > int64(r.mostDice()) {
		return 0, tooManyDice(r.mostDice())
	}
	for range t.count.n {
		if err := r.addDie(); err != nil {
			return 0, err
		}
	}
	for i := range t.parts {
		if err := r.apply(&t.parts[i]); err != nil {
			return 0, err
		}
	}
	return r.total(len(t.parts) > 0 && t.parts[len(t.parts)-1].Op == CountHits), nil
}

// Dice returns the dice of the last roll, in the order rolled. The next roll overwrites them.
func (r *Roller) Dice() []Die { return r.dice }

func (r *Roller) mostDice() int { return min(r.Meter.Limits.Dice, maxDice) }

func (r *Roller) total(hitsOnly bool) (total int64) {
	for _, die := range r.dice {
		switch {
		case die.Hit:
			total++
		case !hitsOnly && !die.Dropped:
			total += die.Face
		}
	}
	return total
}

func (r *Roller) face() (int64, error) {
	if r.rolled >= r.mostDice() {
		return 0, tooManyDice(r.mostDice())
	}
	r.rolled++
	if r.rolled%dicePerStep == 1 {
		if err := r.Meter.Spend(1); err != nil {
			return 0, err
		}
	}
	switch r.shape {
	case fudge:
		return r.Source.Face(-1, 1)
	case tensUnits:
		tens, err := r.Source.Face(1, 6)
		if err != nil {
			return 0, err
		}
		units, err := r.Source.Face(1, 6)
		return 10*tens + units, err
	default:
		return r.Source.Face(1, r.sides)
	}
}

func (r *Roller) addDie() error {
	face, err := r.face()
	if err == nil {
		r.dice = append(r.dice, Die{Face: face})
	}
	return err
}

func (r *Roller) apply(p *Part) error {
	if p.Op.keeps() {
		return r.keep(p)
	}
	for i := 0; i < len(r.dice); i++ { // explosions lengthen r.dice
		if r.dice[i].Dropped {
			continue
		}
		if err := r.applyTo(i, p); err != nil {
			return err
		}
	}
	return r.Meter.Spend(len(r.dice) / dicePerStep)
}

func (r *Roller) applyTo(i int, p *Part) error {
	face := r.dice[i].Face
	switch {
	case p.Op == AtLeast && face < p.N, p.Op == AtMost && face > p.N:
		r.change(i, replaced, p.N)
	case !p.on.has(face):
		// The part leaves this die alone.
	case p.Op == CountHits:
		r.dice[i].Hit = true
	case p.Op == Explode:
		r.change(i, exploded, face)
		return r.addDie()
	default:
		return r.rollAgain(i, p)
	}
	return nil
}

// rollAgain rerolls die i, or explodes into it.
func (r *Roller) rollAgain(i int, p *Part) error {
	for {
		face, err := r.face()
		if err != nil {
			return err
		}
		if p.Op == Compound {
			r.change(i, grew, r.dice[i].Face+face)
		} else {
			r.change(i, replaced, face)
		}
		if p.Op == RerollOnce || !p.on.has(face) {
			return nil
		}
	}
}

// keep drops dice from one end. Of equal dice, the later ones are dropped first.
func (r *Roller) keep(p *Part) error {
	r.ranked = r.ranked[:0]
	for i, die := range r.dice {
		if !die.Dropped {
			r.ranked = append(r.ranked, i)
		}
	}
	drop := int(min(p.N, int64(len(r.ranked))))
	if p.Op == KeepHighest || p.Op == KeepLowest {
		drop = len(r.ranked) - drop
	}
	direction := 1
	if p.Op == KeepLowest || p.Op == DropHighest {
		direction = -1
	}
	slices.SortFunc(r.ranked, func(a, b int) int {
		return cmp.Or(direction*cmp.Compare(r.dice[a].Face, r.dice[b].Face), b-a)
	})
	for _, i := range r.ranked[:drop] {
		r.dice[i].Dropped = true
	}
	return r.Meter.Spend(len(r.dice) * bits.Len(uint(len(r.ranked))) / dicePerStep)
}
