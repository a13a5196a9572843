package resolve

import (
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

// A line is one statement of a block. Most only set a step that no rule in the game reaches, and the block does that itself.
type line struct {
	run stmt
	// formula gives the step's value. It is nil for other statements, and from when any unit first has a rule on the step.
	formula expr
	slot    int
	mask    slotMask
	step    *model.Step
}

// A slotMask has a bit for each slot, which it shares with those a multiple of 64 away.
type slotMask uint64

func maskOf(slot int) slotMask { return 1 << (slot & 63) }

func (c *compiler) line(n *model.Node, live *liveness) line {
	if n.Op == model.SetStep {
		return c.step(n, live.action)
	}
	return line{run: c.statement(n, live)}
}

func (c *compiler) block(nodes []*model.Node, live *liveness) stmt {
	if c.forOdds {
		return c.staged(nodes, live)
	}
	lines := make([]line, len(nodes))
	for i, n := range nodes {
		lines[i] = c.line(n, live.inner())
		lines[i].run = c.located(n, lines[i].run, live)
	}
	return c.m.inOrder(lines)
}

// located makes a typed statement note where it is, so that a fault deep in the rules can point back to it.
func (c *compiler) located(n *model.Node, run stmt, live *liveness) stmt {
	if !live.typed {
		return run
	}
	m, pos := c.m, n.Pos
	if n.Syntax != nil {
		pos = n.Syntax.Pos()
	}
	return func(f *frame) bool {
		if pos.Known() {
			m.where = pos
		}
		return run(f)
	}
}

// inOrder joins lines into one statement. It takes over the list.
func (m *Machine) inOrder(lines []line) stmt {
	setsSteps := false
	for i := range lines {
		m.watchForRules(&lines[i])
		setsSteps = setsSteps || lines[i].formula != nil
	}
	switch {
	case setsSteps:
		return func(f *frame) bool {
			careful := f.run.careful
			for i := range lines {
				if l := &lines[i]; l.formula != nil && careful&l.mask == 0 {
					f.steps[l.slot] = l.formula(f)
				} else if l.run(f) {
					return true
				}
			}
			return false
		}
	case len(lines) == 1:
		return lines[0].run
	}
	return func(f *frame) bool {
		for i := range lines {
			if lines[i].run(f) {
				return true
			}
		}
		return false
	}
}

// watchForRules has a line lose its formula as soon as a rule reaches its step.
func (m *Machine) watchForRules(l *line) {
	if l.formula == nil {
		return
	}
	for _, point := range [...]*model.Point{l.step.Before, l.step.Modify, l.step.After} {
		if *m.reachOf(point) != 0 {
			l.formula = nil
		} else if point != nil {
			m.unreached[point.ID] = append(m.unreached[point.ID], l)
		}
	}
}

// noteReach records that some unit has a rule.
func (m *Machine) noteReach(rule *model.Rule) {
	if m.reached[rule.Point] == 0 {
		for _, l := range m.unreached[rule.Point] {
			l.formula = nil
		}
		delete(m.unreached, rule.Point)
	}
	if rule.Roles&^m.reached[rule.Point]&model.AsBystander != 0 {
		m.auras++
	}
	m.reached[rule.Point] |= rule.Roles
	m.noteReads(rule)
}
