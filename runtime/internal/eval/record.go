package eval

import (
	"slices"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
)

func record(t *Thread, c Call) value.Value {
	t.CheckAt(*c.At, t.Meter.MakeList(len(c.Named)))
	names := make([]string, len(c.Named))
	values := make([]value.Value, len(c.Named))
	for i, field := range c.Named {
		names[i] = model.PlainName(field.Name)
		values[i] = field.Value
	}
	return t.Sized(value.Record(shapeOf(t, names), values), *c.At)
}

// shapeOf returns one shape for each list of names, since odds merge only the records that share theirs.
func shapeOf(t *Thread, names []string) *value.Shape {
	const mostKept = 4096
	if t.shapes == nil || len(t.shapes) > mostKept {
		t.shapes = map[string]*value.Shape{}
	}
	key := strings.Join(names, ",")
	if known := t.shapes[key]; known == nil || !slices.EqualFunc(*known, names, isNamed) {
		t.shapes[key] = value.ShapeOf(names...)
	}
	return t.shapes[key]
}

func isNamed(field value.Field, name string) bool { return field.String() == name }
