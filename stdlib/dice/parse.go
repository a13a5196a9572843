package dice

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

// words lists the spellings of parts. The first match wins, so "kh" comes before "k".
var words = []struct {
	word string
	op   Op
}{
	{"kh", KeepHighest}, {"kl", KeepLowest}, {"k", KeepHighest}, {"dh", DropHighest}, {"dl", DropLowest},
	{"min", AtLeast}, {"max", AtMost}, {"!!", Compound}, {"!", Explode},
	{"ro", RerollOnce}, {"rr", RerollUntil}, {"cs", CountHits},
}

// Parse reads one whole term, in any letter case. A number that is computed later is written as the hole "()",
// as in "()d6" or "4d6kh()", and is given by [Term.Fill]. A term with no holes is fully checked.
// Errors are of type *[diag.Diagnostic], with no place.
func Parse(notation string) (Term, error) {
	p := parser{notation: shorten(notation), rest: strings.ToLower(notation)}
	t, err := p.term()
	if p.overflowed {
		return Term{}, limit.Exceeded(maxDigits, "digits in a number in a dice term")
	}
	if err != nil {
		return Term{}, err
	}
	return t.checked()
}

// maxDigits is the longest number that is sure to fit an int64.
const maxDigits = 18

type parser struct {
	notation   string // for messages
	rest       string
	overflowed bool
}

func (p *parser) sees(prefix string) bool { return strings.HasPrefix(p.rest, prefix) }

// skip moves past a prefix that has been seen.
func (p *parser) skip(prefix string) { p.rest = p.rest[len(prefix):] }

func (p *parser) term() (Term, error) {
	var t Term
	var written bool
	t.count, written = p.number()
	if !written {
		t.count.n = 1
		t.countOmitted = true
	}
	if !p.sees("d") {
		return t, fault("%q is not a dice term", p.notation).WithFix("write dice like 3d6")
	}
	p.skip("d")
	if err := p.die(&t); err != nil {
		return t, err
	}
	for p.rest != "" {
		c, err := p.clause()
		if err == nil {
			err = p.checkOrder(t.clauses, c)
		}
		if err != nil {
			return t, err
		}
		t.clauses = append(t.clauses, c)
	}
	return t, nil
}

func (p *parser) die(t *Term) error {
	digits := leadingDigits(p.rest)
	switch {
	case p.sees("%"):
		p.skip("%")
		t.shape = percent
		t.sides.n = 100
	case p.sees("f"):
		p.skip("f")
		t.shape = fudge
		t.sides.n = 3
	case digits == "66":
		p.skip(digits)
		t.shape = tensUnits
		t.sides.n = 36
	case digits == "00":
		return fault("%s cannot be rolled: a die needs at least 1 side", p.notation).
			WithFix("write d%% or d100 for 1 to 100")
	default:
		var written bool
		t.sides, written = p.number()
		if !written {
			return fault("%s does not say how many sides the dice have", p.notation).
				WithFix("write them after the d, as in 3d6")
		}
	}
	return nil
}

// number reads digits, a hole, or a whole number in brackets, which is how String writes d(66) and min(-1).
func (p *parser) number() (n number, written bool) {
	if p.sees("()") {
		p.skip("()")
		return number{hole: true}, true
	}
	digits := leadingDigits(p.rest)
	if digits != "" {
		p.skip(digits)
		n.n, _ = strconv.ParseInt(digits, 10, 64) // it fails only on too many digits, which Parse reports
		p.overflowed = p.overflowed || len(digits) > maxDigits
		return n, true
	}
	inside, rest, closed := strings.Cut(p.rest, ")")
	inside, opened := strings.CutPrefix(inside, "(")
	value, err := strconv.ParseInt(inside, 10, 64)
	if !opened || !closed || err != nil {
		return number{}, false
	}
	p.rest = rest
	return number{n: value}, true
}

func (p *parser) comparison() string {
	for _, sign := range []string{"<=", ">=", "==", "<", ">", "="} {
		if p.sees(sign) {
			p.skip(sign)
			return sign
		}
	}
	return ""
}

func (p *parser) clause() (clause, error) {
	var c clause
	for _, w := range words {
		if p.sees(w.word) {
			p.skip(w.word)
			c.op = w.op
			c.word = w.word
			break
		}
	}
	if c.word == "" {
		return c, p.unknownPart()
	}
	if c.op.compares() {
		c.compare = p.comparison()
	}
	var written bool
	c.number, written = p.number()
	switch {
	case c.op.explodes() && strings.HasPrefix(c.compare, "="):
		return c, fault("the != in %s could mean an explosion or \"not equal\"", p.notation).
			WithFix("write %s%s to explode on that face, or put a space before != to compare the total", c.word, c.number)
	case written:
	case c.compare == "" && (c.op.keeps() || c.op.explodes()):
		c.number.n = 1
		c.omitted = true
	default:
		return c, p.missingNumber(c)
	}
	return c, nil
}

func (p *parser) missingNumber(c clause) error {
	example := "2"
	if c.op == CountHits && c.compare == "" {
		example = ">=5"
	}
	return fault("the %s%s in %s needs a number after it", c.word, c.compare, p.notation).
		WithFix("write it like %s%s%s, with brackets round a computed number", c.word, c.compare, example)
}

func (p *parser) checkOrder(earlier []clause, c clause) error {
	if len(earlier) == 0 {
		return nil
	}
	last := earlier[len(earlier)-1]
	exploded := slices.ContainsFunc(earlier, func(e clause) bool { return e.op.explodes() })
	switch {
	case len(earlier) == maxParts:
		return limit.Exceeded(maxParts, "parts in one dice term")
	case last.op == CountHits:
		return fault("in %s, nothing can follow %s, which turns the dice into a count", p.notation, last).
			WithFix("write one cs, and put it last")
	case c.op.explodes() && exploded && last.op != c.op:
		return fault("%s has two explosions, and rollers disagree on whether a die can explode twice", p.notation).
			WithFix("use one of ! and !!; to explode on several faces, write them side by side, as in !1!6")
	}
	return nil
}

// unknownPart explains text that is not a part, which is most often another roller's spelling.
func (p *parser) unknownPart() error {
	unread := shorten(p.rest)
	word := p.rest[:len(p.rest)-len(strings.TrimLeft(p.rest, "abcdefghijklmnopqrstuvwxyz"))]
	p.skip(word)
	compare := p.comparison()
	n, written := p.number()
	if !written {
		n.n = 1
	}
	ambiguous := func() *diag.Diagnostic {
		return fault("the %s in %s means different things in different dice rollers", word, p.notation)
	}
	unknown := fault("%q in %s is not dice notation", unread, p.notation)
	switch word {
	case "r":
		return ambiguous().
			WithFix("write ro%[1]s%[2]s to reroll once, or rr%[1]s%[2]s to reroll until it no longer matches", compare, n)
	case "d":
		return ambiguous().
			WithFix("write dl%[1]s to drop the lowest or dh%[1]s to drop the highest; "+
				"to add dice, write + between the terms", n)
	case "h", "b":
		return ambiguous().WithFix("write kh%[1]s to keep the highest, or dh%[1]s to drop the highest", n)
	case "l", "w":
		return ambiguous().WithFix("write kl%[1]s to keep the lowest, or dl%[1]s to drop the lowest", n)
	case "x", "e":
		if written {
			return ambiguous().WithFix("write !%[1]s%[2]s to explode on that, cs>=%[2]s to count successes, or * %[2]s to multiply",
				strings.TrimPrefix(compare, "="), n)
		}
		return ambiguous().WithFix("write ! to explode")
	case "p", "o":
		return ambiguous().WithFix("the explosions are ! and !!; to drop dice, write dl%[1]s or dh%[1]s", n)
	case "mi", "ma":
		return unknown.WithFix("write min%[1]s to raise low dice, or max%[1]s to lower high dice", n)
	case "f", "df":
		return unknown.WithFix("to take failures off a count, get the faces with pool and count each kind")
	case "cf":
		return ambiguous().WithFix("to count such faces, write cs%s%s in place of any other count; to mark them, leave it out", compare, n)
	}
	return unknown.WithFix("after the sides may come kh, kl, dh, dl, !, !!, ro, rr, min, max and cs")
}

func leadingDigits(text string) string {
	return text[:len(text)-len(strings.TrimLeft(text, "0123456789"))]
}

// shorten keeps a runaway term from flooding a message.
func shorten(text string) string {
	const longest = 60
	if len(text) <= longest {
		return text
	}
	return strings.ToValidUTF8(text[:longest], "") + "…"
}
