package lower

import "github.com/cowl-lang/cowl/runtime/internal/model"

// The parameters of ask.
const (
	AskQuestion = iota
	AskDefault
	AskFrom
	AskWho
	AskSecret
	AskSeveral
	AskStands
)

// Unheard returns all that a say or an ask comes to with nobody listening, or nil for other calls. It is nil too if
// another argument may roll: that is always worked out, or a fight that is told would differ from the same one simulated.
func Unheard(n *model.Node) *model.Node {
	if !n.Calls(model.FnSay, model.FnAsk) {
		return nil
	}
	answer := none()
	for i, arg := range n.Kids {
		if n.Calls(model.FnAsk) && n.Site().Places[i] == AskDefault {
			answer = arg
		} else if arg.Effects&model.Unsteady != 0 {
			return nil
		}
	}
	return answer
}
