package table

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
)

// A page is a file that may hold prose and several tables or lists.
type page struct {
	source     *diag.Source
	isMarkdown bool
	isSheet    bool // a spreadsheet, whose first row is usually a heading
	blocks     []*block
	prose      []Cell    // the lines so far that are in no table
	title      []Cell    // the last heading, if there has been one
	sections   []section // every heading so far
	open       []section // the last of them, and those that it lies in
}

// A section is a heading and the text up to the next one.
type section struct {
	title  Cell
	level  int // 1 for the highest
	lines  []textLine
	above  []Cell // the titles of the sections that it lies in
	before []Cell // the page's prose up to it
}

var (
	headingMarks = lazyRegexp(`^#{1,6}(?: +|$)`)
	// underline also matches a line that divides a page, and the border of a table that is drawn in text.
	underline = lazyRegexp(`^(?:[-=_*~] ?){3,}$|^\+[-=+]+\+$`)
)

// read divides lines into headings, tables and the runs of text between them.
func (p *page) read(lines []textLine) {
	var run []textLine
	endRun := func() {
		p.readLists(run)
		run = nil
	}
	for len(lines) > 0 {
		used := 1
		if length := barredLength(lines); length > 0 {
			p.addBarred(lines[:length], run)
			run = nil
			used = length + p.takeCaptionBelow(lines[length:])
		} else if length := htmlLength(lines); length > 0 {
			p.addHTML(lines[:length], run)
			run = nil
			used = length
		} else if namesBlockAbove(lines[0]) {
			endRun()
			if len(p.blocks) > 0 {
				p.blocks[len(p.blocks)-1].id = lines[0].Cell
			}
		} else if s, isTitle := p.sectionAt(lines, len(run) == 0); isTitle {
			endRun()
			p.startSection(s)
		} else if !underline().MatchString(lines[0].Text) {
			run = append(run, lines[0])
			p.addProse(lines[0])
		}
		lines = lines[used:]
	}
	endRun()
	p.addNumberedSections()
}

// takeCaptionBelow gives the last table a caption such as "Table: Loot" from under it, and returns how many lines that took.
// Such a caption may stand above its table instead, and then that table has one already.
func (p *page) takeCaptionBelow(after []textLine) int {
	const mark = "Table:"
	isCaption := func(c Cell) bool { return strings.HasPrefix(c.Text, mark) }
	if len(p.blocks) == 0 || len(after) == 0 || !isCaption(after[0].Cell) {
		return 0
	}
	last := p.blocks[len(p.blocks)-1]
	if slices.ContainsFunc(last.captions, isCaption) {
		return 0
	}
	last.captions = append(last.captions, after[0].from(len(mark)))
	return 1
}

func (p *page) addProse(line textLine) {
	p.prose = append(p.prose, line.Cell)
	if last := len(p.sections) - 1; last >= 0 {
		p.sections[last].lines = append(p.sections[last].lines, line)
	}
}

// sectionAt returns the section that the first of some lines starts, if it is marked as a heading.
func (p *page) sectionAt(lines []textLine, startsRun bool) (s section, isTitle bool) {
	line := lines[0]
	if marks := headingMarks().FindString(line.Text); marks != "" {
		return section{title: line.from(len(marks)), level: strings.Count(marks, "#")}, true
	}
	if marked(line).marker >= bullet || underline().MatchString(line.Text) || !startsRun && !line.afterGap {
		return section{}, false
	}
	isUnderlined := len(lines) > 1 && !lines[1].afterGap && underline().MatchString(lines[1].Text)
	return section{title: line.Cell, level: 1}, isUnderlined || !p.isMarkdown && line.indent == 0 && strings.HasSuffix(line.Text, ":")
}

// startSection makes a heading the title of what follows.
func (p *page) startSection(s section) {
	for len(p.open) > 0 && p.open[len(p.open)-1].level >= s.level {
		p.open = p.open[:len(p.open)-1]
	}
	s.above = p.outline()
	s.before = p.prose
	p.open = append(p.open, s)
	p.sections = append(p.sections, s)
	p.title = []Cell{s.title}
	p.prose = append(p.prose, s.title)
}

// outline returns the titles of the sections that have not ended, the highest first.
func (p *page) outline() (titles []Cell) {
	for _, s := range p.open {
		titles = append(titles, s.title)
	}
	return titles
}

// captionsFrom returns the last heading, and the last few of the lines that lead up to a table or a list.
func (p *page) captionsFrom(before []textLine) []Cell {
	const mostLines = 3
	captions := slices.Clone(p.title)
	for _, line := range before[max(0, len(before)-mostLines):] {
		captions = append(captions, line.Cell)
	}
	return captions
}

// namesBlockAbove reports whether a line is the name, such as "^loot", that a note-taking program gives to the block above it.
func namesBlockAbove(l textLine) bool {
	return strings.HasPrefix(l.Text, "^") && !strings.Contains(l.Text, " ")
}
