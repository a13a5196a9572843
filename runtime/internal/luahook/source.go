package luahook

import (
	"errors"
	"regexp"
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/gopher-lua/ast"
	"github.com/yuin/gopher-lua/parse"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
)

const (
	chunkName = "lua"
	// gopher-lua's compiler recurses, and in places takes quadratic time.
	maxSourceBytes = 64 << 10
	maxTreeDepth   = 100
)

// A source is a Lua text and its place in a file. Lua counts lines from the text's own start.
type source struct {
	text       string
	start      diag.Pos
	lineStarts []int
}

func newSource(text string, start diag.Pos) *source {
	s := &source{text: text, start: start, lineStarts: []int{0}}
	for i := range min(len(text), maxSourceBytes) {
		if text[i] == '\n' {
			s.lineStarts = append(s.lineStarts, i+1)
		}
	}
	return s
}

func (s *source) at(offset int) diag.Pos {
	if !s.start.Known() {
		return diag.Pos{}
	}
	return s.start.Source.At(s.start.Offset + offset)
}

func (s *source) lineText(line int) (offset int, text string) {
	offset = s.lineStarts[min(max(line, 1), len(s.lineStarts))-1]
	text, _, _ = strings.Cut(s.text[offset:], "\n")
	return offset, text
}

// line returns the position of a line's first visible character.
func (s *source) line(line int) diag.Pos {
	offset, text := s.lineText(line)
	return s.at(offset + len(text) - len(strings.TrimLeft(text, " \t")))
}

// word returns the position of a word on a line, since the syntax tree has no columns.
func (s *source) word(line int, word string) diag.Pos {
	offset, text := s.lineText(line)
	for from := 0; word != "" && from < len(text); {
		i := strings.Index(text[from:], word)
		if i < 0 {
			break
		}
		first, end := from+i, from+i+len(word)
		if (first == 0 || !isWordByte(text[first-1])) && (end == len(text) || !isWordByte(text[end])) {
			return s.at(offset + first)
		}
		from = end
	}
	return s.line(line)
}

func isWordByte(b byte) bool {
	return b == '_' || '0' <= b && b <= '9' || 'a' <= b && b <= 'z' || 'A' <= b && b <= 'Z'
}

func (s *source) parse() ([]ast.Stmt, *diag.Diagnostic) {
	if len(s.text) > maxSourceBytes {
		return nil, diag.From(limit.Exceeded(maxSourceBytes, "bytes in one Lua block or file").WithFix("split it up"), s.start)
	}
	block, err := parse.Parse(strings.NewReader(s.text), chunkName)
	if err == nil {
		return block, nil
	}
	if failure, ok := errors.AsType[*parse.Error](err); ok {
		return nil, s.syntaxError(failure)
	}
	return nil, diag.New(s.start, diag.Lua, "this is not Lua")
}

// syntaxFixes are for the habits that other languages, Cowl among them, bring to Lua.
var syntaxFixes = map[string]string{
	"!": "Lua writes ~= for \"is not equal\", and not for \"not\"",
	"&": "write and",
	"|": "write or",
	"+": "Lua has no +=; write x = x + 1",
	"-": "Lua has no -=; write x = x - 1",
	"*": "Lua has no *=; write x = x * 2",
	"/": "Lua has no // or /=; write math.floor(a / b) or x = x / 2",
	"=": "compare with ==, and give a value with a plain name = value",
	"#": "a Lua comment starts with --",
	"[": "a Lua list is written {1, 2, 3}",
}

// nonASCIIError explains a line with more than ASCII outside its quotes, which most often comes of pasting.
func (s *source) nonASCIIError(line int) *diag.Diagnostic {
	offset, text := s.lineText(line)
	quoted := func(i int) bool { return strings.Count(text[:i], `"`)%2 == 1 }
	for i, r := range text {
		var what, fix string
		switch {
		case r < utf8.RuneSelf || quoted(i):
			continue
		case unicode.In(r, unicode.Pi, unicode.Pf):
			what, fix = "a curly quote", `type a straight one, "`
		case unicode.Is(unicode.Pd, r) || r == '−':
			what, fix = "a printed dash or minus sign", "type a plain -"
		case unicode.IsSpace(r) || unicode.Is(unicode.Cf, r):
			what, fix = "a non-breaking or invisible space", "delete it, and type a plain space"
		case unicode.IsLetter(r):
			what, fix = "the letter "+string(r), `write such a field as owner["name"]`
		default:
			what, fix = "the sign "+string(r), "type it with the keyboard's plain signs"
		}
		return diag.New(s.at(offset+i), diag.Lua, "Lua cannot read %s outside quotes", what).WithFix("%s", fix)
	}
	return diag.New(s.line(line), diag.Lua, "outside quotes, Lua reads only plain English letters and signs")
}

func (s *source) syntaxError(failure *parse.Error) *diag.Diagnostic {
	line := failure.Pos.Line
	token := failure.Token
	atEnd := line == parse.EOF
	if atEnd {
		line = 1 + strings.Count(strings.TrimRight(s.text, " \t\n"), "\n")
	}
	switch {
	case failure.Message == "unterminated string":
		if !atEnd {
			line-- // the scanner has already passed the end of the line
		}
		return diag.New(s.line(line), diag.Lua, "this text has no closing quote")
	case strings.Contains(failure.Message, "multiline"):
		return diag.New(s.line(line), diag.Lua, "a long text or comment needs [[ at its start and ]] at its end")
	case atEnd:
		return diag.New(s.line(line), diag.Lua, "this Lua stops before it is complete").
			WithFix("look for a missing end, closing bracket or return")
	case strings.HasPrefix(failure.Message, "ambiguous"):
		return diag.New(s.line(line), diag.Lua, "Lua cannot tell whether this ( goes on from the line before").
			WithFix("join the two lines, or end the first with ;")
	case failure.Message == "Invalid token" && token[0] >= utf8.RuneSelf:
		return s.nonASCIIError(line)
	}
	fault := diag.New(s.word(line, token), diag.Lua, "Lua does not expect %.40q here", token)
	fault.Fix = syntaxFixes[token]
	if _, text := s.lineText(line); fault.Fix == "" && bareDice().MatchString(text) {
		fault.Fix = `in Lua, dice are written roll("3d6")`
	}
	return fault
}

var bareDice = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`[\s(=]\d+d\d`)
})
