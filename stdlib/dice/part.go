package dice

import (
	"slices"

	"github.com/cowl-lang/cowl/lang/limit"
)

// An Op is a kind of [Part].
type Op uint8

// The kinds of part. A die that one of them rolls is a fresh one, which earlier parts do not touch.
const (
	KeepHighest Op = iota + 1 // kh: keep N dice
	KeepLowest                // kl
	DropHighest               // dh: drop N dice
	DropLowest                // dl
	AtLeast                   // min: raise each die to N
	AtMost                    // max: lower each die to N
	Explode                   // !: a match adds a die, which may explode too
	Compound                  // !!: the same, but added into the die that exploded
	RerollOnce                // ro: replace a match
	RerollUntil               // rr: replace a match until it is not one
	CountHits                 // cs: the result is the number of matches
)

func (op Op) keeps() bool    { return op <= DropLowest }
func (op Op) explodes() bool { return op == Explode || op == Compound }
func (op Op) compares() bool { return op >= Explode }

// A Part is one thing done to the dice that have not been dropped. A term has at most one that explodes.
type Part struct {
	Op Op
	N  int64 // for keeps, drops and clamps
	on faceSet
}

// Matches reports whether a die that shows face is one that p explodes, rerolls or counts.
func (p Part) Matches(face int64) bool { return p.on.has(face) }

// A clause is a part as it is written. Several may make one Part, as in rr1rr2.
type clause struct {
	op      Op
	word    string
	compare string // "", "=", "==", "<", "<=", ">" or ">="
	number  number
	omitted bool // no number is written
}

func (c clause) String() string {
	if c.omitted {
		return c.word
	}
	return c.word + c.compare + c.number.String()
}

func (c clause) matches(faces faceSet) faceSet {
	n := min(max(c.number.n, -endless+1), endless-1)
	if c.omitted {
		n = faces.highest()
	}
	switch c.compare {
	case "<":
		return faceSet{{-endless, n - 1}}
	case "<=":
		return faceSet{{-endless, n}}
	case ">":
		return faceSet{{n + 1, endless}}
	case ">=":
		return faceSet{{n, endless}}
	}
	return faceSet{{n, n}}
}

// compile turns t's clauses into parts, following the values a die can show in order to check each.
func (t Term) compile() ([]Part, error) {
	faces := t.faces()
	showing := faces
	parts := make([]Part, 0, len(t.clauses))
	for rest := t.clauses; len(rest) > 0; {
		group := rest[:groupSize(rest)]
		rest = rest[len(group):]
		part, err := t.part(group, faces, showing)
		if err != nil {
			return nil, err
		}
		parts = append(parts, part)
		showing = part.after(faces, showing)
	}
	return parts, nil
}

// groupSize counts the leading clauses that are one rule: rr1rr2 rerolls until the die shows neither.
func groupSize(clauses []clause) int {
	op := clauses[0].op
	if !op.compares() {
		return 1
	}
	if size := slices.IndexFunc(clauses, func(c clause) bool { return c.op != op }); size >= 0 {
		return size
	}
	return len(clauses)
}

func (t Term) part(group []clause, faces, showing faceSet) (Part, error) {
	first := group[0]
	n := first.number.n
	switch {
	case first.op == CountHits:
		return Part{Op: CountHits, on: first.matches(faces)}, nil
	case first.op.compares():
		return t.trigger(group, faces, showing)
	case first.op.keeps() && n < 0:
		return Part{}, fault("%s keeps or drops a negative number of dice", t)
	case !first.op.keeps() && (n > maxFace || n < -maxFace):
		return Part{}, limit.Exceeded(maxFace, "on the face of a die")
	}
	return Part{Op: first.op, N: n}, nil
}

// trigger returns the part for an explosion or a reroll. It is an error if every face sets it off, or none does.
func (t Term) trigger(group []clause, faces, showing faceSet) (Part, error) {
	part := Part{Op: group[0].op}
	noun, verb := "reroll", "reroll"
	if part.Op.explodes() {
		noun, verb = "explosion", "explode"
	}
	repeats := part.Op != RerollOnce
	for _, c := range group {
		on := c.matches(faces)
		seen := showing
		if repeats && len(part.on) > 0 {
			seen = showing.union(faces)
		}
		if seen.intersect(on).within(part.on) {
			return Part{}, t.neverFires(c, noun, verb, len(seen.intersect(on)) > 0)
		}
		part.on = part.on.union(on)
	}
	if showing.within(part.on) || repeats && faces.within(part.on) {
		return Part{}, fault("the %s in %s always fires: every die would %s", noun, t, verb).
			WithFix("leave at least one face that does not %s", verb)
	}
	return part, nil
}

func (t Term) neverFires(c clause, noun, verb string, repeated bool) error {
	if repeated {
		return fault("the %s %s in %s adds nothing: those faces already %s", noun, c, t, verb).WithFix("remove it")
	}
	err := fault("the %s %s in %s never fires: no die can show a face that would %s", noun, c, t, verb)
	if c.op.explodes() && c.compare != "" {
		return err.WithFix("name a face the die has; to compare the total, put a space before %s", c.compare)
	}
	return err.WithFix("name a face that the die can show at that point")
}

// after returns the values that a die may show after p. For !!, it includes some that cannot come up.
func (p Part) after(faces, showing faceSet) faceSet {
	switch p.Op {
	case AtLeast:
		return showing.clamp(p.N, endless)
	case AtMost:
		return showing.clamp(-endless, p.N)
	case Explode:
		return showing.union(faces)
	case RerollOnce:
		return showing.without(p.on).union(faces)
	case RerollUntil:
		return showing.union(faces).without(p.on)
	case Compound:
		grown := span{-endless, endless}
		if faces.lowest() > 0 {
			grown.low = showing.intersect(p.on).lowest() + faces.without(p.on).lowest()
		}
		return showing.without(p.on).union(faceSet{grown})
	default:
		return showing
	}
}
