package bind

import (
	"github.com/cowl-lang/cowl/lang"
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func (b *binder) declareScene(scene *model.Scene) {
	seen := map[string]*lang.Name{}
	for _, item := range scene.Decl.Body {
		v, ok := item.(*lang.Value)
		if !ok {
			continue
		}
		isFirst := b.noteGiven(seen, scene.Decl.Own.Spelling(v.Name), v.Name)
		switch {
		case !isFirst:
		case v.Keyword == "side":
			scene.Sides = append(scene.Sides, model.Side{Name: value.Text(v.Name.Text)})
		case v.Keyword == "" && v.Name.Text == "about":
			scene.About = b.plainText(v)
		case v.Keyword == "":
			spec := newSpec(v, scene.Decl)
			scene.Shape = append(scene.Shape, b.addField(spec.Name).Field)
			scene.Specs = append(scene.Specs, spec)
		}
	}
}

func (b *binder) bindScene(scene *model.Scene) {
	d := b.newDeclBinder(surroundings{scene: scene})
	unreadable := false
	for _, item := range scene.Decl.Body {
		v, isValue := item.(*lang.Value)
		_, isBad := item.(*lang.Bad)
		unreadable = unreadable || isBad
		switch {
		case isValue && v.Keyword == "side":
			d.bindSide(v)
		case isValue && v.Keyword == "":
			if i := scene.Shape.Index(value.FieldOf(scene.Decl.Own.Spelling(v.Name))); i >= 0 {
				d.bindSpec(scene.Specs[i], v.Value, v.Attrs, "a scene's value", attributesOf[model.Formula])
			}
		default:
			isConduct := d.bindConduct(&scene.Conduct, &scene.Heading, item)
			if !isConduct {
				b.misplaced(item, "in a scene")
			}
		}
	}
	b.checkJoins(scene)
	for _, rule := range scene.Rules {
		b.Heeds[rule.Event] = true
	}
	if len(scene.Sides) == 0 && !unreadable {
		b.errorf(scene.Pos, diag.Misplaced, "the scene %s has no sides", scene.Name()).
			WithFix("add them like this: side left = [A, B]")
	}
}

func (b *binder) bindDeck(deck *model.Deck) {
	for _, attr := range b.attributes(deck.Decl.Body, "a deck", "jokers", "about") {
		if attr.Name.Text == "about" {
			deck.About = b.plainText(attr)
		} else {
			deck.Jokers = b.newDeclBinder(surroundings{}).formula(attr.Value, "the number of jokers", model.NumberSort)
		}
	}
}
