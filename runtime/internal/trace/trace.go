// Package trace records how values came about, as the resolver works them out.
package trace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A Kind says what a Node tells of.
type Kind string

// The kinds. Each comment says what Label, Value and Detail are.
const (
	Action   Kind = "action"   // the call; the reason if it was stopped
	Step     Kind = "step"     // its name; its value; its formula, or "given" if it was pinned
	Roll     Kind = "roll"     // the dice, deck or list; the result; the faces
	Stat     Kind = "stat"     // a stat, a trait's value or a table's row; its value
	Modifier Kind = "modifier" // the trait; the value after it; the change, such as "+2"
	Skipped  Kind = "skipped"  // the trait; nothing; why it did not apply
	Bound    Kind = "bound"    // "min" or "max"; the bound
	Hook     Kind = "hook"     // the trait; nothing; its header
	Effect   Kind = "effect"   // what changed; its new value; its old value
	Note     Kind = "note"     // something else that happened, in words
	Ask      Kind = "ask"      // the question; the answer, unless it is secret
	Say      Kind = "say"      // the text
	Event    Kind = "event"    // its name
	Round    Kind = "round"    // nothing; its number
	Turn     Kind = "turn"     // the unit
)

// A Node is one thing that happened, and what happened inside it.
type Node struct {
	Kind     Kind
	Label    string
	Value    value.Value
	Detail   string
	Pos      diag.Pos
	Was      value.Value // the old value of an adjusted step
	Hidden   bool        // bookkeeping or a secret, which a telling at the table leaves out
	Children []*Node
}

// mostNodes keeps a long loop from filling memory with its own account. A large node counts as several.
const mostNodes = 200_000

// A Recorder builds a tree of nodes.
type Recorder struct {
	Root  Node
	Spend func(steps int)

	open  []*Node
	count int
}

func (r *Recorder) innermost() *Node {
	if len(r.open) == 0 {
		return &r.Root
	}
	return r.open[len(r.open)-1]
}

// Add records a node inside the open one.
func (r *Recorder) Add(node *Node) *Node {
	if !r.Full() {
		r.innermost().Children = append(r.innermost().Children, node)
	}
	r.weigh(1, node)
	return node
}

// weigh counts a node by how long it is to tell.
func (r *Recorder) weigh(weight int, node *Node) {
	const bytesPerItem, itemsPerNode = 8, 32
	items, _ := node.Value.Extent()
	items += (len(node.Label) + len(node.Detail) + node.Value.Bytes()) / bytesPerItem
	r.Spend(weight + items/2)
	wasFull := r.Full()
	if r.count += weight + items/itemsPerNode; r.Full() && !wasFull {
		r.Root.Children = append(r.Root.Children, &Node{Kind: Note, Label: "the rest is too long to tell"})
	}
}

// Full reports whether the recorder has stopped keeping nodes.
func (r *Recorder) Full() bool { return r.count >= mostNodes }

// Open records a node, and puts what follows inside it.
func (r *Recorder) Open(node *Node) *Node {
	r.open = append(r.open, r.Add(node))
	return node
}

// Close ends the open node. An event in which nothing happened is dropped.
func (r *Recorder) Close() {
	node := r.innermost()
	r.open = r.open[:len(r.open)-1]
	r.weigh(0, node) // only now does it have its value
	if siblings := &r.innermost().Children; node.Kind == Event && len(node.Children) == 0 && !r.Full() {
		*siblings = (*siblings)[:len(*siblings)-1]
	}
}

// A Mark is a moment in a recording.
type Mark struct{ depth, children int }

// Mark returns the present moment.
func (r *Recorder) Mark() Mark { return Mark{len(r.open), len(r.innermost().Children)} }

// Since returns the nodes that follow mark at its depth.
func (r *Recorder) Since(mark Mark) []*Node { return r.innermost().Children[mark.children:] }

// Rollback forgets what has been recorded since mark.
func (r *Recorder) Rollback(mark Mark) {
	r.open = r.open[:mark.depth]
	r.innermost().Children = r.innermost().Children[:mark.children]
}

// Line returns the node in words, without its place.
func (n *Node) Line() string {
	with := func(text, format string) string {
		if n.Detail == "" {
			return text
		}
		return text + fmt.Sprintf(format, n.Detail)
	}
	switch n.Kind {
	case Action:
		return with(n.Label, ", stopped: %s")
	case Step:
		return with(n.Label+" = "+n.Value.Quoted(), "  (%s)")
	case Roll:
		return with(n.Label+" → "+n.Value.Quoted(), "  [%s]")
	case Stat:
		return n.Label + " = " + n.Value.Quoted()
	case Modifier:
		return n.Label + " " + n.Detail
	case Skipped:
		return n.Label + " does not apply: " + n.Detail
	case Bound:
		return "kept to its " + n.Label + " of " + n.Value.String()
	case Hook:
		return strings.TrimPrefix(n.Label+": "+n.Detail, ": ")
	case Effect:
		return n.Label + ": " + n.Detail + " → " + n.Value.Quoted()
	case Ask:
		if n.Hidden {
			return n.Label + " (secret)"
		}
		return n.Label + " " + n.Value.String()
	case Say:
		return "“" + n.Label + "”"
	case Round:
		return "round " + n.Value.String()
	case Turn:
		return "turn of " + n.Label
	}
	return n.Label
}

// Text returns nodes as an indented account, with the file and line of each rule.
func Text(nodes []*Node) string {
	var out strings.Builder
	var write func(nodes []*Node, indent string)
	write = func(nodes []*Node, indent string) {
		for _, node := range nodes {
			out.WriteString(indent + node.Line())
			if node.Pos.Known() && slices.Contains([]Kind{Modifier, Skipped, Hook}, node.Kind) {
				out.WriteString("  " + node.Pos.FileLine())
			}
			out.WriteByte('\n')
			write(node.Children, indent+"  ")
		}
	}
	write(nodes, "")
	return strings.TrimSuffix(out.String(), "\n")
}

// Faces returns the dice that a step's own formula rolled or, if it was redone, last rolled.
func (n *Node) Faces() string {
	var faces []string
	for _, child := range n.Children {
		switch {
		case child.Kind == Roll && child.Detail != "":
			faces = append(faces, child.Detail)
		case child.Kind == Modifier && strings.HasPrefix(child.Detail, "="):
			faces = []string{child.Faces()}
		case child.Kind == Hook:
			for _, inner := range child.Children {
				if inner.Kind == Step && inner.Label == n.Label {
					faces = []string{inner.Faces()}
				}
			}
		}
	}
	return strings.Join(faces, "; ")
}

// Signed returns what is added to a value, with its sign.
func Signed(by value.Value) string { return strings.Replace("+"+by.Quoted(), "+-", "-", 1) }

func (n *Node) change() string {
	if by, err := value.Sub(n.Value, n.Was); err == nil && n.Kind == Effect {
		return Signed(by)
	}
	return "→ " + n.Value.String()
}

// Modifiers returns what changed a step, such as "Sharp +1, Tired -2".
func (n *Node) Modifiers() string {
	var changes []string
	for _, child := range n.Children {
		switch {
		case child.Kind == Modifier && child.Detail != "+0" && child.Detail != "-0":
			changes = append(changes, child.Line())
		case child.Kind == Hook:
			for _, inner := range child.Children {
				if (inner.Kind == Effect || inner.Kind == Step) && inner.Label == n.Label {
					changes = append(changes, child.Label+" "+inner.change())
				}
			}
		}
	}
	return strings.Join(changes, ", ")
}
