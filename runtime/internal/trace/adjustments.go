package trace

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
)

// A change is one thing that was done to a step after its formula.
type change struct {
	*Node
	by string // the trait
}

// changes returns a step's modifiers, bounds, rounding, adjustments and redoings, in order.
func (n *Node) changes() []change {
	var changes []change
	for _, child := range n.Children {
		switch child.Kind {
		case Modifier, Bound, Rounded:
			changes = append(changes, change{child, child.Label})
		case Hook:
			for _, inner := range child.Children {
				if (inner.Kind == Effect || inner.Kind == Step) && inner.Label == n.Label {
					changes = append(changes, change{inner, child.Label})
				}
			}
		}
	}
	return changes
}

// settles reports whether a node is a modifier with a plain "=".
func (n *Node) settles() bool { return n.Kind == Modifier && strings.HasPrefix(n.Detail, "=") }

// isIdle reports whether a modifier changed nothing, as with +0 or a floor that the value was above.
func (n *Node) isIdle() bool {
	return n.Detail == "+0" || n.Detail == "-0" || !n.settles() && value.Identical(n.Was, n.Value)
}

// lastRoll returns the total of the dice that Faces gives, and the changes since. The total is none if there are no such dice.
func (n *Node) lastRoll() (total value.Value, since []change) {
	changes := n.changes()
	for i, c := range slices.Backward(changes) {
		if c.Kind == Step {
			total, since = c.lastRoll()
			return total, append(since, changes[i+1:]...)
		}
		if c.settles() {
			total, _ = c.lastRoll()
			return total, changes[i:]
		}
	}
	for _, child := range n.Children {
		if child.Kind == Roll && child.Detail != "" {
			total, _ = value.Add(total, child.Value)
		}
	}
	return total, changes
}

// Adjustments returns the amounts that lead from a number to what a step is now, such as "Sharp +1, Tired -2".
// What no rule accounts for, such as an heir's own formula, is put down to the action.
func (n *Node) Adjustments(from, now value.Value, action string) string {
	return n.adjustments(from, n.changes(), now, action)
}

// AdjustmentsToRoll is Adjustments from the total of the step's dice. It is empty if the step has none to show.
func (n *Node) AdjustmentsToRoll(now value.Value, action string) string {
	total, since := n.lastRoll()
	if total.IsNone() {
		return ""
	}
	return n.adjustments(total, since, now, action)
}

func (n *Node) adjustments(sum value.Value, changes []change, now value.Value, action string) string {
	if sum.Kind() > value.KindNumber || now.Kind() > value.KindNumber {
		return n.Modifiers()
	}
	if n.Detail == Given {
		action = Given
	}
	var terms []string
	reach := func(by string, v value.Value) {
		if amount, err := value.Sub(v, sum); err == nil && !value.Equal(v, sum) {
			terms = append(terms, by+" "+Signed(amount))
			sum = v
		}
	}
	for _, c := range changes {
		if !c.Was.IsNone() {
			reach(action, c.Was)
		}
		switch c.Kind {
		case Bound:
			terms = append(terms, map[string]string{"min": "at least ", "max": "at most "}[c.Label]+c.Value.String())
		case Rounded:
			terms = append(terms, "rounded to "+c.Value.String())
		default:
			reach(c.by, c.Value)
		}
		sum = c.Value
	}
	reach(action, now)
	return strings.Join(terms, ", ")
}
