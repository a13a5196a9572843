package odds

import (
	"github.com/cowl-lang/cowl/lang/diag"
	"github.com/cowl-lang/cowl/lang/value"
)

// A refusal is the value of a path that a require or a spend has refused. While some caller is ready to catch it, it is
// an outcome of each part that it passes through, and is raised again when that outcome is chosen.
type refusal struct{ fault *diag.Diagnostic }

func (refusal) Name() string           { return "refusal" }
func (refusal) Sort() string           { return "a refusal" }
func (r refusal) Parts() []value.Value { return []value.Value{value.Text(r.fault.Message)} }

// follow runs one path of a part that began at mark. It reports false if the path was given up.
func (x *Explorer) follow(part func() value.Value, mark int) (v value.Value, isFinished bool) {
	isFinished, fault := x.host.FollowPath(func() { v = part() })
	if fault == nil {
		return v, isFinished
	}
	if fault.Code != diag.Refused || x.Catchers == 0 {
		x.Check(fault)
	}
	x.world.Rollback(mark) // as the catcher will, so that refusals merge
	return value.Of(refusal{fault}), true
}
