package link

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
)

// stepsSet returns the names that items set or adjust, inside ifs and fors too.
func (o OwnNames) stepsSet(items ...lang.Item) []string { return o.addStepsSet(nil, items) }

func (o OwnNames) addStepsSet(names []string, items []lang.Item) []string {
	for _, item := range items {
		switch item := item.(type) {
		case *lang.Value:
			names = append(names, o.Spelling(item.Name))
		case *lang.Assign:
			if name, ok := item.Target.(*lang.Name); ok {
				names = append(names, o.Spelling(name))
			}
		case *lang.If:
			names = o.addStepsSet(o.addStepsSet(names, item.Then), item.Else)
		case *lang.For:
			names = o.addStepsSet(names, item.Body)
		}
	}
	return names
}

// namesRead returns the bare names that a node mentions. For Lua, that is every word.
func (o OwnNames) namesRead(node lang.Node) []string {
	var names []string
	lang.Inspect(node, func(node lang.Node) bool {
		switch node := node.(type) {
		case *lang.Name:
			names = append(names, o.Spelling(node))
		case *lang.Lua:
			isGap := func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }
			for word := range strings.FieldsFuncSeq(node.Body, isGap) {
				names = append(names, o.Spelling(lang.NameFrom(node.Pos(), word)))
			}
		}
		return true
	})
	return names
}

func overlap(a, b []string) bool {
	return slices.ContainsFunc(a, func(name string) bool { return slices.Contains(b, name) })
}

// An addition is an item that a patch or an heir adds to an action.
type addition struct {
	lang.Item
	sets, reads []string // sets has only the names that are new
	before      int      // the index of the old item that it goes before
}

// place adds an action's new items to its old ones. A new step goes just before the first item that reads it,
// a new require as early as it can be decided, and anything else at the end.
// Items that go to the same place keep their written order.
func (m merger) place(old, added []lang.Item) []lang.Item {
	oldSteps := m.own.stepsSet(old...)
	onlySteps := true
	additions := make([]*addition, len(added))
	for i, item := range added {
		n := &addition{Item: item, reads: m.own.namesRead(item), before: len(old)}
		n.sets = slices.DeleteFunc(m.own.stepsSet(item), func(name string) bool { return slices.Contains(oldSteps, name) })
		additions[i] = n
		switch item := item.(type) {
		case *lang.Value:
			m.Added[item.Name] = true
		case *lang.Check:
			if onlySteps {
				n.before = m.earliest(old, additions[:i+1])
			}
		default:
			onlySteps = false
			m.warnIfLate(old, item)
		}
	}
	return m.arrange(old, additions)
}

// warnIfLate points out an added statement that adjusts a step when the old items have already used it.
func (m merger) warnIfLate(old []lang.Item, item lang.Item) {
	lang.Inspect(item, func(node lang.Node) bool {
		assign, ok := node.(*lang.Assign)
		if !ok {
			return true
		}
		step, ok := assign.Target.(*lang.Name)
		if !ok {
			return false
		}
		if reader := m.firstReader(old, m.own.Spelling(step)); reader != nil {
			warning := diag.New(assign.Pos(), diag.Misplaced, "this is added at the end, when the old steps have already used %s", step.Text).
				WithFix("replace the step itself, %s = …, or change it from a trait with modify", step.Text).
				WithNote(reader.Pos(), "used here")
			warning.Warning = true
			m.report(warning)
		}
		return false
	})
}

// firstReader returns the first item that uses a step for anything but adjusting it, or nil.
func (m merger) firstReader(items []lang.Item, step string) lang.Item {
	for _, item := range items {
		reader := item
		switch item := item.(type) {
		case *lang.If:
			if !slices.Contains(m.own.namesRead(item.Cond), step) {
				reader = m.firstReader(slices.Concat(item.Then, item.Else), step)
			}
		case *lang.For:
			if !slices.Contains(m.own.namesRead(item.List), step) {
				reader = m.firstReader(item.Body, step)
			}
		default:
			if slices.Contains(m.own.stepsSet(item), step) || !slices.Contains(m.own.namesRead(item), step) {
				reader = nil
			}
		}
		if reader != nil {
			return reader
		}
	}
	return nil
}

// earliest returns the first position for a new require, which is the last of additions. That is after every old step
// that it reads, directly or through other additions, and after any old requires at that position.
func (m merger) earliest(old []lang.Item, additions []*addition) (at int) {
	needs := additions[len(additions)-1].reads
	for _, n := range slices.Backward(additions) {
		if overlap(n.sets, needs) {
			needs = slices.Concat(needs, n.reads)
		}
	}
	for i, item := range old {
		if _, isCheck := item.(*lang.Check); overlap(m.own.stepsSet(item), needs) || isCheck && i == at {
			at = i + 1
		}
	}
	return at
}

// prerequisites returns the additions that must run before the one at index. For each name that it reads, those are the
// earlier additions that set the name or, if there are none, the first later one that does.
func prerequisites(additions []*addition, index int) (needed []*addition) {
	n := additions[index]
	unmet := slices.DeleteFunc(slices.Clone(n.reads), func(name string) bool { return slices.Contains(n.sets, name) })
	for i, other := range additions {
		if i < index && overlap(other.sets, n.reads) || i > index && overlap(other.sets, unmet) {
			needed = append(needed, other)
			unmet = slices.DeleteFunc(unmet, func(name string) bool { return slices.Contains(other.sets, name) })
		}
	}
	return needed
}

// arrange inserts each addition at its position among the old items, after the additions that it depends on.
func (m merger) arrange(old []lang.Item, additions []*addition) (body []lang.Item) {
	if len(additions) == 0 {
		return old
	}
	reads := make([][]string, len(old))
	for i, item := range old {
		reads[i] = m.readBy(item)
	}
	for _, n := range additions {
		if first := slices.IndexFunc(reads, func(names []string) bool { return overlap(names, n.sets) }); first >= 0 {
			n.before = min(n.before, first)
		}
	}
	placed := map[*addition]bool{}
	for at := range len(old) + 1 {
		var group []*addition
		var schedule func(*addition)
		schedule = func(n *addition) {
			if !placed[n] {
				placed[n] = true
				for _, needed := range prerequisites(additions, slices.Index(additions, n)) {
					schedule(needed)
				}
				group = append(group, n)
			}
		}
		for _, n := range additions {
			if n.before == at {
				schedule(n)
			}
		}
		var reader lang.Item
		if at < len(old) && len(group) == 0 {
			reader = old[at]
		} else if at < len(old) {
			later := slices.Concat(reads[at+1:]...)
			for _, n := range additions {
				if !placed[n] {
					later = append(later, n.reads...)
				}
			}
			group, reader = m.moveInside(old[at], group, later)
		}
		for _, n := range group {
			body = append(body, n.Item)
		}
		if reader != nil {
			body = append(body, reader)
		}
	}
	return body
}

// readBy is namesRead with a cache, since every heir of an action asks about the same items.
func (m merger) readBy(item lang.Item) []string {
	if m.own.keys != nil {
		return m.own.namesRead(item)
	}
	if m.reads[item] == nil {
		m.reads[item] = m.own.namesRead(item)
	}
	return m.reads[item]
}

// moveInside moves into an if the additions that only one of its branches reads, and into a for those that read what
// the loop sets. It returns the additions that stay before the statement, and the changed statement.
func (m merger) moveInside(reader lang.Item, group []*addition, readElsewhere []string) (outside []*addition, changed lang.Item) {
	into := func(block []lang.Item, rivals []string) []lang.Item {
		var inside []*addition
		wanted := m.own.namesRead(&lang.If{Then: block})
		rivals = slices.Concat(rivals, readElsewhere)
		for i, n := range slices.Backward(slices.Clone(group)) {
			if overlap(n.sets, wanted) && !overlap(n.sets, rivals) {
				n.before = len(block)
				wanted = append(wanted, n.reads...)
				inside = slices.Insert(inside, 0, n)
				group = slices.Delete(group, i, i+1)
			} else {
				rivals = append(rivals, n.reads...)
			}
		}
		return m.arrange(block, inside)
	}
	switch reader := reader.(type) {
	case *lang.If:
		copied := *reader
		copied.Then = into(reader.Then, m.own.namesRead(&lang.If{Cond: reader.Cond, Else: reader.Else}))
		copied.Else = into(reader.Else, m.own.namesRead(&lang.If{Cond: reader.Cond, Then: copied.Then}))
		return group, &copied
	case *lang.For:
		setInLoop := append(m.own.stepsSet(reader), reader.Var.Text)
		if slices.ContainsFunc(group, func(n *addition) bool { return overlap(n.reads, setInLoop) }) {
			copied := *reader
			copied.Body = into(reader.Body, m.own.namesRead(reader.List))
			return group, &copied
		}
	}
	return group, reader
}
