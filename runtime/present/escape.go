package present

import (
	"regexp"
	"strings"
	"sync"
)

// The patterns are compiled on first use, for a quick start.
var (
	markup   = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("[\\\\`*_\\[\\]<>|&#~$@]") })
	bareLink = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)(\bwww)(\.)|(\w)(://)`) })
	listMark = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d*)([-+.)])`) })
)

// escapeMarkdown keeps a text on one line, and from being read as markup or as a link.
func escapeMarkdown(text string) string {
	text = strings.Join(strings.Fields(text), " ")
	text = markup().ReplaceAllString(text, `\$0`)
	return bareLink().ReplaceAllString(text, `$1$3\$2$4`)
}

// escapeMarkdownBlock is escapeMarkdown for a text that starts a paragraph or an item, where "1." or "-" would start a list.
func escapeMarkdownBlock(text string) string {
	return listMark().ReplaceAllString(escapeMarkdown(text), `$1\$2`)
}
