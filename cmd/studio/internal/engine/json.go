package engine

import (
	"math"
	"reflect"
	"strings"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/present"
)

// forPage returns a result in the page's conventions, so that the shared packages' types can be sent as they are.
// Fields start in lower case, a list is never null, a value of the language is a text, and an infinity is null.
func forPage(v reflect.Value) any {
	if own, isOwn := reflect.TypeAssert[value.Value](v); isOwn {
		return present.PlainText(own)
	}
	switch v.Kind() {
	case reflect.Pointer:
		if v.IsNil() {
			return nil
		}
		return forPage(v.Elem())
	case reflect.Slice:
		items := make([]any, v.Len())
		for i := range items {
			items[i] = forPage(v.Index(i))
		}
		return items
	case reflect.Struct:
		fields := map[string]any{}
		for field, content := range v.Fields() {
			if field.IsExported() {
				fields[strings.ToLower(field.Name[:1])+field.Name[1:]] = forPage(content)
			}
		}
		return fields
	case reflect.Float64:
		if math.IsInf(v.Float(), 0) || math.IsNaN(v.Float()) {
			return nil
		}
	}
	return v.Interface()
}
