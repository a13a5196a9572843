package fight

import (
	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime/internal/model"
	"github.com/cowl-lang/cowl/runtime/internal/resolve"
)

// CallByName makes a host's call. Its arguments may hold units that only the host has kept.
func (l *Loop) CallByName(callee model.Callee, call resolve.Call) value.Value {
	recalled := l.Recall(call.Args...)
	for _, named := range call.Named {
		if l.Recall(named.Value) {
			recalled = true
		}
	}
	if recalled {
		l.Changed() // their full values may have fallen while they were away
	}
	return l.Machine.CallByName(callee, call)
}
