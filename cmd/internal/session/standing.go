package session

import (
	"context"
	"slices"
	"strings"
)

// A StandingAnswer is given again each time that its question comes up, until the fight ends. It is a stored format.
type StandingAnswer struct {
	Who      string `json:"who,omitempty"`
	Question string `json:"question"` // as it was first asked
	Topic    string `json:"topic"`    // what later ones have in common with that
	Answer   string `json:"answer"`   // "" leaves a choice to the rules, and a roll to chance
	Secret   bool   `json:"secret,omitempty"`
}

// standingMark ends an answer that is to stand.
const standingMark = "!"

// cutStandingMark takes the mark off an answer, if the query is one that an answer can stand for.
func cutStandingMark(text string, q query) (typed string, isToStand bool) {
	typed = strings.TrimSpace(text)
	bare, isMarked := strings.CutSuffix(typed, standingMark)
	if !isMarked || q.topic == "" || q.question.IsRoll() && bare != "" {
		return typed, false
	}
	return strings.TrimSpace(bare), true
}

func (d *dialogue) stand(q query, topic, answer string) {
	asked := q.question
	standing := StandingAnswer{Who: asked.Who, Question: asked.Text, Topic: topic, Answer: answer, Secret: asked.Secret}
	d.standing = append(slices.Clip(d.standing), standing)
}

// standingAnswer returns the newest answer that stands for a query and is still one of its choices.
func standingAnswer(all []StandingAnswer, q query) (answer string, found bool) {
	for _, standing := range slices.Backward(all) {
		if standing.Who != q.question.Who || standing.Topic != q.topic && standing.Topic != q.question.Text {
			continue
		}
		// The words must be a choice's own: "Bob" would also do as the start of "Bob 2".
		if meant, err := q.read(standing.Answer); err == nil && (meant == standing.Answer || standing.Answer == "") {
			return standing.Answer, true
		}
	}
	return "", false
}

func showAnswers(_ context.Context, st *Step, argument string) error {
	s := st.session
	standing := s.hand.standing
	if st.isAside {
		standing = s.step.dialogue.standing
	}
	switch {
	case argument == "clear" && st.isAside:
		return stepUnfinished()
	case argument == "clear":
		s.hand.standing = nil
		st.notify("Every question will be asked again.")
	case argument != "":
		return usagef("answers takes clear or nothing, but was given %q", argument)
	case len(standing) == 0:
		st.notify("No answer stands. End one with %s to make it stand for the scene.", standingMark)
	default:
		shown := slices.Clone(standing)
		for i := range shown {
			if shown[i].Secret {
				shown[i].Answer = ""
			}
		}
		st.emit(Answers{shown})
	}
	return nil
}
