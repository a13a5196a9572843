package trace

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
)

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
	case Rounded:
		return n.Detail + " is rounded to " + n.Value.String()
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
		case child.settles():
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
	var told []string
	for _, c := range n.changes() {
		switch {
		case c.Kind == Modifier && !c.isIdle():
			told = append(told, c.Line())
		case c.Kind == Effect || c.Kind == Step:
			told = append(told, c.by+" "+c.change())
		}
	}
	return strings.Join(told, ", ")
}
