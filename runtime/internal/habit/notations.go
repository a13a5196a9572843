package habit

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// pattern compiles on first use, since only a mistake needs any of these.
func pattern(text string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?i)` + text) })
}

const (
	die = `\b\d*d(?:\d+|%|f)`
	// term is a die with the parts that every roller reads as Cowl does.
	term       = die + `(?:(?:k[hl]?|d[hl]|min|max)\d*|!!?\d*|r[or]\d+)*`
	comparison = `(>=|<=|>|<|=)`
	// sum is a roll with nothing in it but dice, numbers and signs.
	sum = `[-+(\s]*(?:` + term + `|\d+)(?:[-+*/()\s]*[-+*/][(\s]*(?:` + term + `|\d+))*[)\s]*?`
)

var (
	anyDie          = pattern(`(?:^|[^\pL_])d ?[\d%f{\[]`)
	botCommand      = pattern(`^([/!.$](?:r|roll|gr|gmroll|br|pr|sr)|roll|r)\s+([\dd{(\[].*)$`)
	outputStatement = pattern(`^output\s+(.*?)(?:\s+named\s+".*")?$`)
	equalsSign      = pattern(`(` + term + `(?:\b|\))(?:\s*[-+]\s*\d+)*)\s*=\s*([^=\s])`)
	countedFace     = pattern(`(\b(?:[2-9]|\d\d+)d\d+)=(\d+)`)

	bracketedLabel = pattern(`(` + term + `|\b\d+)\s*\[(\pL[\pL ]*)\]`)
	trailingWords  = pattern(`^((?:\w+\s*[-+]?=\s*)?` + sum + `)\s+(\pL[\pL\d\s,.'!?-]*)$`)
	wordsInSum     = pattern(`(` + term + `|\b\d+) (\pL+(?: \pL+)?)( ?[-+] ?(?:\d|d\d))`)
	// ruleWord matches words that may change a roll, and so cannot be turned into a comment.
	ruleWord = pattern(`\b(?:drop|keep|re-?roll|explod|times|plus|minus|highest|lowest|best|worst|twice|double|half|halve|crit|adv|dis|` +
		`(?:k[hl]?|d[hl]?|r[or]?|cs|x|min|max|if|then|else|for|in|and|or|not|when|ea|\d*d\d+)\d*\b)`)
	advantage = pattern(`^(.*?)\b1?d20\b(.*?)\s+(?:with )?(adv|advantage|dis|disadv|disadvantage)\b(.*)$`)
)

// withoutLabels takes out the words that dice bots only print, as in 2d6[fire] and 1d20+6 dex save.
func withoutLabels(code string) (rest string, labels []string) {
	if m := advantage().FindStringSubmatch(code); m != nil {
		keep := "2d20kh1"
		if strings.HasPrefix(strings.ToLower(m[3]), "dis") {
			keep = "2d20kl1"
		}
		code = m[1] + keep + m[2] + m[4]
	}
	takeLabel := func(m []string) string {
		if ruleWord().MatchString(m[2]) {
			return m[0]
		}
		labels = append(labels, m[2])
		return m[1] + strings.Join(m[3:], "")
	}
	code = replace(bracketedLabel(), code, takeLabel)
	code = replace(wordsInSum(), code, takeLabel)
	return replace(trailingWords(), code, takeLabel), labels
}

func replace(pattern *regexp.Regexp, code string, rewrite func(groups []string) string) string {
	var out strings.Builder
	done := 0
	for _, at := range pattern.FindAllStringSubmatchIndex(code, -1) {
		groups := make([]string, len(at)/2)
		for i := range groups {
			if at[2*i] >= 0 {
				groups[i] = code[at[2*i]:at[2*i+1]]
			}
		}
		out.WriteString(code[done:at[0]] + rewrite(groups))
		done = at[1]
	}
	return out.String() + code[done:]
}

// A notation is one way of writing that Cowl lacks. It has either a template with $1 and so on, or a function.
type notation struct {
	pattern  func() *regexp.Regexp
	template string
	rewrite  func(groups []string) string
}

// notations are tried in order, so that inner forms come before those that may hold them.
var notations = []notation{
	// Spaces and words in a term
	{pattern: pattern(`\b(\d+) ?d (\d+)\b|\b(\d+) d(\d+)\b`), template: "${1}${3}d${2}${4}"},
	{pattern: pattern(`(` + die + `) +((?:k[hl]|d[hl])\d*|k\d+)\b`), template: "$1$2"},
	{pattern: pattern(`(` + die + `),? +(?:(k)eep|(d)rop) +(?:the )?(?:(h)ighest|(l)owest)(?: (\d+))?\b`), template: "$1$2$3$4$5$6"},

	// Avrae
	{pattern: pattern(`(` + term + `)mi(\d)`), template: "${1}min$2"},
	{pattern: pattern(`(` + term + `)ma(\d)`), template: "${1}max$2"},
	{pattern: pattern(`(` + term + `)p([hl]\d)`), template: "${1}d$2"},

	// Roll20 and Foundry
	{pattern: pattern(`\[\[([^\[\]]+)\]\](d\d)`), template: "($1)$2"},
	{pattern: pattern(`(` + term + `)s[ad]?\b`), template: "$1"},
	{pattern: pattern(`(` + term + `)(cs)?` + comparison + `(\d+)d?f` + comparison + `?(\d+)`), rewrite: hitsLessFailures},
	{pattern: pattern(`(` + term + `)ms(?:>=?|=)?(\d+)`), template: "($1 - $2)"},
	{pattern: pattern(`(` + term + `)even\b`), template: `count([n for n in pool("$1") if n % 2 == 0])`},
	{pattern: pattern(`(` + term + `)odd\b`), template: `count([n for n in pool("$1") if n % 2 == 1])`},
	{pattern: pattern(`\{([^{}]+)\}(kh|kl|k|dh|dl|d)(\d*)`), rewrite: keptOfGroup},
	{pattern: pattern(`\B\(([^()]+,[^()]+)\)(kh|kl|dh|dl)(\d*)`), rewrite: keptOfGroup},
	{pattern: pattern(`\{([^{}]+,[^{}]+)\}` + comparison + `(\d+)`), rewrite: hitsOfGroup},

	// AnyDice
	{pattern: pattern(`(?:\b(\d+)d)?\[explode 1?(d\d+)\]`), template: "$1$2!!"},
	{pattern: pattern(`\[(?:(h)ighest|(l)owest) (\d+) of (` + term + `)\]`), template: "${4}k$1$2$3"},
	{pattern: pattern(`\[middle (\d+) of (\d+)(d\d+)\]`), rewrite: middleDice},
	{pattern: pattern(`\[count \{?(\d+)\}? in (` + term + `)\]`), template: "${2}cs$1"},
	{pattern: pattern(`\[count \{(\d+\.\.\d+)\} in (` + term + `)\]`), template: `count([n for n in pool("$2") if n in $1])`},
	{pattern: pattern(`\[count \{([\d, ]+)\} in (` + term + `)\]`), template: `count([n for n in pool("$2") if n in [$1]])`},
	{pattern: pattern(`\[highest of ([^\[\]]+) and ([^\[\]]+)\]`), template: "max($1, $2)"},
	{pattern: pattern(`\[lowest of ([^\[\]]+) and ([^\[\]]+)\]`), template: "min($1, $2)"},
	{pattern: pattern(`\[absolute ([^\[\]]+)\]`), template: "abs($1)"},
	{pattern: pattern(`\b(\d+) ?@ ?(` + term + `)`), template: `pool("$2")[$1]`},
	{pattern: pattern(`\{1\.\.(\d+)\} ?@ ?(` + term + `)`), template: "${2}kh$1"},
	{pattern: pattern(`\{([\d, ]+)\} ?@ ?(` + term + `)`), template: `sum([faces[n] for faces in [pool("$2")] for n in [$1]])`},
	{pattern: pattern(`\b(\d*)d\{(?:(-?\d+\.\.-?\d+)|([-\d, ]+))\}`), rewrite: customDice},

	// Several rolls at once
	{pattern: pattern(`^(?:[!/]rr +)?(\d+)(?: ?x)? +(` + term + `(?: ?[-+] ?\d+)*)$`), template: "[$2 for n in 1..$1]"},
}

func translate(code string) string {
	for _, n := range notations {
		if n.rewrite != nil {
			code = replace(n.pattern(), code, n.rewrite)
		} else {
			code = n.pattern().ReplaceAllString(code, n.template)
		}
	}
	return code
}

// operator returns a comparison as Cowl writes it. Roll20's < and > take in the number itself.
func operator(sign string, isRoll20 bool) string {
	switch {
	case sign == "" || sign == "=":
		return "=="
	case isRoll20 && len(sign) == 1:
		return sign + "="
	}
	return sign
}

// hitsLessFailures rewrites 5d10cs>=8f1, and Roll20's 5d10>8f1.
func hitsLessFailures(m []string) string {
	roll, isRoll20 := m[1], m[2] == ""
	hit := operator(m[3], isRoll20) + " " + m[4]
	failure := operator(m[5], isRoll20) + " " + m[6]
	return fmt.Sprintf(`sum([(if n %s then 1 else 0) - (if n %s then 1 else 0) for n in pool("%s")])`, hit, failure, roll)
}

func itemsOf(group string) []string {
	items := strings.Split(group, ",")
	for i, item := range items {
		items[i] = strings.TrimSpace(item)
	}
	return items
}

var onlyDice = pattern(`^` + term + `(?: ?\+ ?` + term + `)*$`)

// keptOfGroup rewrites {1d20,1d6}kh1, which keeps totals, and {4d6+3d8}kh1, which keeps dice.
func keptOfGroup(m []string) string {
	items, part, count := itemsOf(m[1]), strings.ToLower(m[2]), cmp.Or(m[3], "1")
	values := strings.Join(items, ", ")
	list := "[" + values + "]"
	isKeep := part[0] == 'k'
	keepsHighest := part == "k" || part == "kh" || part == "d" || part == "dl"
	if len(items) == 1 {
		if !isKeep || !onlyDice().MatchString(items[0]) {
			return m[0]
		}
		terms := strings.Split(strings.ReplaceAll(items[0], " ", ""), "+")
		list = `pool("` + strings.Join(terms, `") + pool("`) + `")`
		values = list
	}
	if !isKeep {
		dropped, _ := strconv.Atoi(count)
		count = strconv.Itoa(max(len(items)-dropped, 0))
	}
	switch {
	case count == "1" && keepsHighest:
		return "max(" + values + ")"
	case count == "1":
		return "min(" + values + ")"
	case keepsHighest:
		return "sum(last(sort(" + list + "), " + count + "))"
	}
	return "sum(first(sort(" + list + "), " + count + "))"
}

// hitsOfGroup rewrites Roll20's {1d20,1d12}>10.
func hitsOfGroup(m []string) string {
	items := itemsOf(m[1])
	if !slices.ContainsFunc(items, anyDie().MatchString) {
		return m[0]
	}
	return fmt.Sprintf("count([n for n in [%s] if n %s %s])", strings.Join(items, ", "), operator(m[2], true), m[3])
}

// middleDice rewrites [middle 1 of 3d20], where as many dice go from each end.
func middleDice(m []string) string {
	kept, _ := strconv.Atoi(m[1])
	count, _ := strconv.Atoi(m[2])
	if kept >= count || (count-kept)%2 != 0 {
		return m[0]
	}
	return fmt.Sprintf("%s%sdh%[3]ddl%[3]d", m[2], m[3], (count-kept)/2)
}

// customDice rewrites 3d{0,1,1} and d{0..9}.
func customDice(m []string) string {
	one := "pick(" + cmp.Or(m[2], "["+strings.Join(itemsOf(m[3]), ", ")+"]") + ")"
	if m[1] == "" || m[1] == "1" {
		return one
	}
	return "sum([" + one + " for n in 1.." + m[1] + "])"
}
