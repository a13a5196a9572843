package prompt

import (
	"context"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/lang/value"
	"github.com/cowl-lang/cowl/runtime"
)

var showStatus = Command{
	Name: "status", In: REPL,
	Short: gameCommand("status").Short,
	Setup: func(flags *pflag.FlagSet) Run {
		options := new(statusOptions)
		JSONFlag(flags, &options.json)
		return OnGame(options.run)
	},
}

type statusOptions struct{ json bool }

func (o *statusOptions) run(ctx context.Context, s *Session, _ *runtime.Game, _ string) error {
	if !o.json {
		return gameCommand("status").Run(ctx, s.step, "")
	}
	status, err := s.core.Status(ctx)
	if err != nil {
		return err
	}
	return s.Out.JSON(statusAsJSON(status))
}

type statusJSON struct {
	Scene  *string                `json:"scene"`
	Round  int                    `json:"round"`
	Over   bool                   `json:"over"`
	Winner *string                `json:"winner"`
	Turn   *string                `json:"turn"`
	Order  []string               `json:"order"`
	Units  []unitStatusJSON       `json:"units"`
	Values map[string]value.Value `json:"values,omitempty"`
}

type unitStatusJSON struct {
	Name      string                 `json:"name"`
	Side      string                 `json:"side"`
	Out       bool                   `json:"out"`
	Away      bool                   `json:"away"`
	Bystander bool                   `json:"bystander,omitempty"`
	Tracks    map[string]trackJSON   `json:"tracks"`
	Applied   []string               `json:"applied"`
	Values    map[string]value.Value `json:"values,omitempty"`
	Distance  value.Value            `json:"distance,omitzero"`
}

type trackJSON struct {
	Left int64 `json:"left"`
	Full int64 `json:"full"`
}

func statusAsJSON(status *runtime.Status) *statusJSON {
	if status == nil {
		return nil
	}
	shape := &statusJSON{
		Scene: nameOrNull(status.Scene), Round: status.Round, Over: status.Over, Winner: nameOrNull(status.Winner),
		Turn: nameOrNull(status.Turn), Order: append([]string{}, status.Order...), Units: []unitStatusJSON{},
		Values: fieldsAsJSON(status.Values),
	}
	for _, unit := range status.Units {
		tracks := map[string]trackJSON{}
		for _, track := range unit.Tracks {
			tracks[track.Name] = trackJSON{track.Left, track.Full}
		}
		shape.Units = append(shape.Units, unitStatusJSON{
			Name: unit.Name, Side: unit.Side, Out: unit.Out, Away: unit.Away, Bystander: unit.Bystander,
			Tracks: tracks, Applied: append([]string{}, unit.Applied...),
			Values: fieldsAsJSON(unit.Values), Distance: unit.Distance,
		})
	}
	return shape
}

func fieldsAsJSON(fields []runtime.Field) map[string]value.Value {
	values := map[string]value.Value{}
	for _, field := range fields {
		values[field.Name] = field.Value
	}
	return values
}

func nameOrNull(name string) *string {
	if name == "" {
		return nil
	}
	return &name
}
