package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
)

// A block is one table or list on a page. Its faults count only if it is the one that is wanted.
type block struct {
	grid
	kind   blockKind
	title  Cell
	faults faults
}

// A blockKind says how surely a block is meant as a table. A page's table is one of the surest kind that it has.
type blockKind uint8

const (
	plainList blockKind = iota
	bulletedList
	numberedList
	barredTable
)

// add adds a block to the page, or to the last block of its kind if it carries on that one's numbers.
func (p *page) add(b *block) {
	b.isPublished = true
	b.prose = p.prose
	if len(p.title) > 0 {
		b.title = asDisplayed(p.title[0])
	}
	for _, earlier := range slices.Backward(p.blocks) {
		if earlier.kind == b.kind && earlier.isContinuedBy(b) {
			earlier.rows = append(earlier.rows, b.rows...)
			earlier.faults.list = append(earlier.faults.list, b.faults.list...)
			return
		}
		if earlier.kind >= b.kind {
			break
		}
	}
	p.blocks = append(p.blocks, b)
}

func (b *block) isContinuedBy(next *block) bool {
	sameText := func(x, y Cell) bool { return x.Text == y.Text || y.isBlank() }
	if b.kind < numberedList || len(b.rows) == 0 || len(next.rows) == 0 || !slices.EqualFunc(b.header, next.header, sameText) {
		return false
	}
	last, first := b.rows[len(b.rows)-1], next.rows[0]
	return last != nil && first != nil && keysRunOn([][]Cell{last, first}) && lowOf(last[0]) < lowOf(first[0])
}

func lowOf(key Cell) int64 { return readSpans(withoutEmphasis(key.Text))[0].low }

// table returns the block that part names, or with no part the page's only one.
func (p *page) table(part string) (*Table, error) {
	var f faults
	blocks := slices.DeleteFunc(p.blocks, func(b *block) bool { return b.kind != barredTable && len(b.rows) < 2 })
	if len(blocks) == 0 {
		f.add(p.source.At(0), "%s holds no table, and no list of two or more entries", p.source.Name).
			fix("put each entry on a line of its own")
		return nil, f.err()
	}
	offered := surest(blocks)
	if offered[0].kind == plainList {
		if err := p.checkNotMarkup(); err != nil {
			return nil, err
		}
	}
	chosen := offered
	if part != "" {
		chosen = blocksNamed(part, blocks)
	}
	switch {
	case len(chosen) == 1:
		return chosen[0].faults.build(chosen[0].grid)
	case part == "":
		f.add(offered[1].header[0].Pos, "%s holds %d tables or lists", p.source.Name, len(offered)).
			fix("say which, by ending the file's name with %s", partsOf(offered, blocks))
	case len(chosen) == 0:
		f.add(p.source.At(0), "%s has no table or list called %s", p.source.Name, part).
			fix("end the file's name with %s", partsOf(offered, blocks))
	default:
		f.add(chosen[1].header[0].Pos, "%s has %d tables or lists called %s", p.source.Name, len(chosen), part).
			fix("end the file's name with %s", partsOf(chosen, blocks))
	}
	return nil, f.err()
}

func surest(blocks []*block) []*block {
	if len(blocks) == 0 {
		return nil
	}
	kind := slices.MaxFunc(blocks, func(a, b *block) int { return cmp.Compare(a.kind, b.kind) }).kind
	return slices.DeleteFunc(slices.Clone(blocks), func(b *block) bool { return b.kind != kind })
}

// blocksNamed returns the blocks with a number, or a title, or failing those with the words in a caption or heading.
func blocksNamed(part string, blocks []*block) []*block {
	offered := surest(blocks)
	if n, err := strconv.Atoi(part); err == nil && 1 <= n && n <= len(offered) {
		return offered[n-1 : n]
	}
	name := value.Fold(part)
	holdsName := func(c Cell) bool { return strings.Contains(value.Fold(c.Text), name) }
	tests := []func(*block) bool{
		func(b *block) bool { return value.Fold(b.title.Text) == name },
		func(b *block) bool { return holdsName(b.title) },
		func(b *block) bool { return slices.ContainsFunc(slices.Concat(b.captions, b.header), holdsName) },
	}
	for _, isNamed := range tests {
		found := slices.DeleteFunc(slices.Clone(blocks), func(b *block) bool { return !isNamed(b) })
		if len(found) > 0 {
			return surest(found)
		}
	}
	return nil
}

// partsOf lists the ways to name the first few of some blocks, among all that a page has.
func partsOf(some, all []*block) string {
	const mostShown = 6
	var parts []string
	for _, b := range some[:min(len(some), mostShown)] {
		isPlain := !b.title.isBlank() && !strings.ContainsAny(b.title.Text, `"{\`)
		if isPlain && slices.Equal(blocksNamed(b.title.Text, all), []*block{b}) {
			parts = append(parts, "#"+b.title.Text)
		} else if i := slices.Index(surest(all), b); i >= 0 {
			parts = append(parts, "#"+strconv.Itoa(i+1))
		}
	}
	if len(some) > mostShown || len(parts) == 0 {
		parts = append(parts, "# and another's title")
	}
	return strings.Join(parts, " or ")
}
