package runtime

import (
	"context"
	"fmt"
	"regexp"
	"sync"

	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/limit"
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/stdlib"
)

// A Function is one that the host adds to the language. A ruleset's own names hide it.
type Function struct {
	// Signature names it and its parameters, such as "weather(city, day?)". One that ends in "?" may be left out.
	Signature string
	About     string
	// Call must give the same result for the same arguments and change nothing, or odds, undo and replays will be wrong.
	// A simulation calls it from several goroutines. It must not keep args.
	Call func(ctx context.Context, args []value.Value) (value.Value, error)
}

var signature = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^[\pL_][\pL\pN_]*\(.*\)$`)
})

func (f Function) check() error {
	if f.Call == nil || !signature().MatchString(f.Signature) {
		return diag.New(diag.Pos{}, diag.Host, `the host's function %q needs a Call, and a Signature like "name(a, b)"`, f.Signature)
	}
	return nil
}

func (f Function) call(meter *limit.Meter, args []value.Value) (v value.Value, err error) {
	defer blameHost(&err)
	return f.Call(meter.Context(), args)
}

// blameHost keeps a panic in the host's code from being taken for a bug in Cowl.
func blameHost(err *error) {
	if caught := recover(); caught != nil {
		*err = fmt.Errorf("the program that runs these rules went wrong: %v", caught)
	}
}

func (l *Loader) hosted() []*model.BuiltIn {
	var hosted []*model.BuiltIn
	for _, f := range l.Functions {
		hosted = append(hosted, model.NewHosted(stdlib.Function{Signature: f.Signature, About: f.About, Call: f.call}))
	}
	return hosted
}
