package table

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
)

// wholeBlocks returns the page's tables, and its lists of more than one entry.
func (p *page) wholeBlocks() []*block {
	return slices.DeleteFunc(slices.Clone(p.blocks), func(b *block) bool { return b.kind != barredTable && len(b.rows) < 2 })
}

// surestKind returns the kind of the blocks that part names.
func (p *page) surestKind(part string) blockKind {
	if named := blocksNamed(part, p.wholeBlocks()); len(named) > 0 {
		return named[0].kind
	}
	return noBlock
}

// table returns the block that part names, or with no part the page's only one.
func (p *page) table(part string) (*Table, error) {
	var f faults
	blocks := p.wholeBlocks()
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
	chosen := blocksNamed(part, blocks)
	switch {
	case len(chosen) == 1:
		return p.build(chosen[0], part)
	case part == "":
		f.add(offered[1].header[0].Pos, "%s holds %d tables or lists", p.source.Name, len(offered)).
			fix("say which, by ending the file's name with %s", partsOf(offered, blocks))
	case len(chosen) == 0:
		f.add(p.source.At(0), "%s has no table or list called %s", p.source.Name, part).
			fix("end the file's name with %s, or say where the table is, like #lines 10-30", partsOf(offered, blocks))
	default:
		f.add(chosen[1].header[0].Pos, "%s has %d tables or lists called %s", p.source.Name, len(chosen), part).
			fix("end the file's name with %s", partsOf(chosen, blocks))
	}
	return nil, f.err()
}

func (p *page) build(b *block, part string) (*Table, error) {
	const fewestEntries = 6
	if p.isMarkdown && b.kind == plainList && len(b.rows) < fewestEntries {
		b.faults.warn(b.header[0].Pos, "there is no table or marked list here, so these %d lines are taken as the entries", len(b.rows)).
			fix("start each entry with a number or a dash")
	}
	b.isMarkdown = p.isMarkdown
	b.prose = slices.Concat([]Cell{fileTitle(p.source)}, b.prose)
	if !isCalled(b.title, part) {
		b.wantedColumn = part
	}
	return b.faults.build(b.grid)
}

func surest(blocks []*block) []*block {
	if len(blocks) == 0 {
		return nil
	}
	kind := slices.MaxFunc(blocks, func(a, b *block) int { return cmp.Compare(a.kind, b.kind) }).kind
	return slices.DeleteFunc(slices.Clone(blocks), func(b *block) bool { return b.kind != kind })
}

// titleAside matches the parts of a title that people leave out when they name it: dice, a remark in brackets, and its number.
var titleAside = lazyRegexp(`(?i)\([^()]*\)|\b\d*d(?:\d+|%)|^\W*\d+[.)] `)

// isCalled reports whether a title or a heading is a name, give or take case, punctuation and asides.
func isCalled(title Cell, name string) bool {
	text := asDisplayed(title).Text
	name = value.Fold(name)
	return name != "" && (value.Fold(text) == name || value.Fold(titleAside().ReplaceAllString(text, "")) == name)
}

// blocksNamed returns the blocks that part fits best: by number, by title, by the lines above them or a heading,
// or by a section that they lie in. With no part, it returns those of the surest kind.
func blocksNamed(part string, blocks []*block) []*block {
	offered := surest(blocks)
	if part == "" {
		return offered
	}
	if n, err := strconv.Atoi(part); err == nil && 1 <= n && n <= len(offered) {
		return offered[n-1 : n]
	}
	name := value.Fold(part)
	isName := func(c Cell) bool { return isCalled(c, part) }
	holdsName := func(c Cell) bool { return strings.Contains(value.Fold(asDisplayed(c).Text), name) }
	tests := []func(*block) bool{
		func(b *block) bool { return value.Fold(asDisplayed(b.title).Text) == name },
		func(b *block) bool { return isName(b.title) },
		func(b *block) bool { return b.isAt(name) },
		func(b *block) bool { return slices.ContainsFunc(b.captions, isName) || isName(b.id) },
		func(b *block) bool { return slices.ContainsFunc(b.header, isName) },
		func(b *block) bool { return holdsName(b.title) },
		func(b *block) bool { return slices.ContainsFunc(slices.Concat(b.captions, b.header), holdsName) },
		func(b *block) bool { return slices.ContainsFunc(b.outline, holdsName) },
	}
	for _, isNamed := range tests {
		found := slices.DeleteFunc(slices.Clone(blocks), func(b *block) bool { return !isNamed(b) })
		if len(found) > 0 {
			return likeliest(found)
		}
	}
	return nil
}

// isAt reports whether a folded name is a block's title after those of sections above it, as in "Swamp/Weather".
// Sections in between may be left out.
func (b *block) isAt(name string) bool {
	for i, title := range slices.Backward(b.outline) {
		text := asDisplayed(title).Text
		rest, found := strings.CutSuffix(name, value.Fold(text))
		if !found {
			rest, found = strings.CutSuffix(name, value.Fold(titleAside().ReplaceAllString(text, "")))
		}
		if !found && i == len(b.outline)-1 {
			return false
		}
		name = rest
	}
	return name == ""
}

// likeliest returns, of blocks with one name, those of the surest kind. It prefers those with dice in a heading or just above.
func likeliest(blocks []*block) []*block {
	blocks = surest(blocks)
	rolled := slices.DeleteFunc(slices.Clone(blocks), func(b *block) bool { return !b.hasDice() })
	if len(rolled) > 0 {
		return rolled
	}
	return blocks
}

func (b *block) hasDice() bool {
	nearest := b.header[0]
	if nearest.isBlank() && len(b.captions) > 0 {
		nearest = b.captions[len(b.captions)-1]
	}
	return len(mentionsIn(nearest.Text)) > 0
}

// partsOf lists the ways to name the first few of some blocks, among all that a page has.
func partsOf(some, all []*block) string {
	const mostShown = 6
	var parts []string
	for _, b := range some[:min(len(some), mostShown)] {
		if name := b.nameAmong(all); name != "" {
			parts = append(parts, "#"+name)
		}
	}
	if len(some) > mostShown || len(parts) == 0 {
		parts = append(parts, "# and another's title")
	}
	return strings.Join(parts, " or ")
}

// nameAmong returns the plainest part that names only b: its title, that after the title above it, or its number.
func (b *block) nameAmong(all []*block) string {
	names := []string{asDisplayed(b.title).Text}
	if count := len(b.outline); count > 1 {
		names = append(names, asDisplayed(b.outline[count-2]).Text+"/"+names[0])
	}
	if i := slices.Index(surest(all), b); i >= 0 {
		names = append(names, strconv.Itoa(i+1))
	}
	for _, name := range names {
		if name != "" && !strings.ContainsAny(name, `"{\`) && slices.Equal(blocksNamed(name, all), []*block{b}) {
			return name
		}
	}
	return ""
}
