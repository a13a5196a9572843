package link

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang"
)

// stepsSet returns the names that items set or adjust, inside ifs and fors too.
func stepsSet(items ...lang.Item) []string {
	var names []string
	for _, item := range items {
		switch item := item.(type) {
		case *lang.Value:
			names = append(names, item.Name.Text)
		case *lang.Assign:
			if name, ok := item.Target.(*lang.Name); ok {
				names = append(names, name.Text)
			}
		case *lang.If:
			names = slices.Concat(names, stepsSet(item.Then...), stepsSet(item.Else...))
		case *lang.For:
			names = append(names, stepsSet(item.Body...)...)
		}
	}
	return names
}

// namesRead returns the bare names that a node mentions. For Lua, that is every word.
func namesRead(node lang.Node) []string {
	var names []string
	lang.Inspect(node, func(node lang.Node) bool {
		switch node := node.(type) {
		case *lang.Name:
			names = append(names, node.Text)
		case *lang.Lua:
			names = append(names, strings.FieldsFunc(node.Body, func(r rune) bool {
				return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
			})...)
		}
		return true
	})
	return names
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

// place adds an action's new items to its old ones. A new step goes just before the first item that reads it,
// a new require as early as it can be decided, and anything else at the end.
func (m merger) place(old, added []lang.Item) []lang.Item {
	body, onlySteps := slices.Clip(old), true
	for i, item := range added {
		switch item := item.(type) {
		case *lang.Value:
			m.Added[item.Name] = true
		case *lang.Check:
			if onlySteps {
				body = slices.Insert(body, earliest(body[:len(body)-stepsAmong(added[:i])], item, added[:i]), lang.Item(item))
				continue
			}
		default:
			onlySteps = false
		}
		body = append(body, item)
	}
	oldSteps := stepsSet(old...)
	for range added {
		moved := false
		for _, item := range added {
			names := slices.DeleteFunc(stepsSet(item), func(name string) bool { return slices.Contains(oldSteps, name) })
			at := slices.Index(body, item)
			reads := func(other lang.Item) bool {
				return !overlap(stepsSet(other), names) && overlap(namesRead(other), names)
			}
			if len(names) > 0 && at > 0 && slices.ContainsFunc(body[:at], reads) {
				body, moved = insertBeforeReader(slices.Delete(body, at, at+1), item, reads), true
			}
		}
		if !moved {
			break
		}
	}
	return body
}

func stepsAmong(items []lang.Item) int {
	steps := 0
	for _, item := range items {
		if _, ok := item.(*lang.Value); ok {
			steps++
		}
	}
	return steps
}

// earliest returns where in body a new require can go: after the steps that it needs, itself or through new steps,
// and after the requires that already stand there.
func earliest(body []lang.Item, require *lang.Check, newSteps []lang.Item) int {
	needs := namesRead(require)
	for _, step := range slices.Backward(newSteps) {
		if overlap(stepsSet(step), needs) {
			needs = append(needs, namesRead(step)...)
		}
	}
	at := 0
	for i, item := range body {
		if _, isCheck := item.(*lang.Check); overlap(stepsSet(item), needs) || isCheck && i == at {
			at = i + 1
		}
	}
	return at
}

// insertBeforeReader puts item in the innermost block that holds all of its readers.
func insertBeforeReader(body []lang.Item, item lang.Item, reads func(lang.Item) bool) []lang.Item {
	at := slices.IndexFunc(body, reads)
	if at < 0 {
		return append(slices.Clip(body), item)
	}
	body = slices.Clone(body)
	if !slices.ContainsFunc(body[at+1:], reads) {
		switch reader := body[at].(type) {
		case *lang.If:
			inThen, inElse := slices.ContainsFunc(reader.Then, reads), slices.ContainsFunc(reader.Else, reads)
			if inThen != inElse && !reads(&lang.Eval{Expr: reader.Cond}) {
				body[at] = withBlocks(reader, func(block []lang.Item) []lang.Item {
					if !slices.ContainsFunc(block, reads) {
						return block
					}
					return insertBeforeReader(block, item, reads)
				})
				return body
			}
		case *lang.For:
			if overlap(namesRead(item), append(stepsSet(reader), reader.Var.Text)) {
				body[at] = withBlocks(reader, func(block []lang.Item) []lang.Item { return insertBeforeReader(block, item, reads) })
				return body
			}
		}
	}
	return slices.Insert(body, at, item)
}
