package prompt

import (
	"path"
	"strings"

	"github.com/spf13/pflag"

	"github.com/cowl-lang/cowl/cmd/internal/study"
)

// outputs are the forms that a study is asked for in.
type outputs struct {
	json, csv bool
	svg, png  string
}

func (o *outputs) declare(flags *pflag.FlagSet) {
	JSONFlag(flags, &o.json)
	flags.BoolVar(&o.csv, "csv", false, "print the result as CSV, for a spreadsheet")
	flags.StringVar(&o.svg, "svg", "", "draw a chart in `FILE`.svg")
	flags.StringVar(&o.png, "png", "", "draw a chart in `FILE`.png")
}

type picture struct{ format, path string }

func (o *outputs) pictures() (wanted []picture) {
	for _, p := range []picture{{"svg", o.svg}, {"png", o.png}} {
		if p.path != "" {
			wanted = append(wanted, p)
		}
	}
	return wanted
}

// check finds a wrong call before the work is done. Insisting on the ending keeps a slip from replacing someone's rules.
func (o *outputs) check(host Host) error {
	if o.json && o.csv {
		return Usagef("--json and --csv do not go together")
	}
	for _, p := range o.pictures() {
		if !strings.EqualFold(path.Ext(p.path), "."+p.format) {
			return Usagef("--%s takes a file name that ends in .%[1]s, not %q", p.format, p.path)
		}
		if err := host.CheckFolder(p.path); err != nil {
			return err
		}
	}
	return nil
}

func (o *outputs) write(s *Session, result study.Study) (err error) {
	if s.Studied != nil {
		s.Studied(result)
	}
	switch {
	case o.json:
		err = s.Out.JSON(result.JSON())
	case o.csv:
		_ = study.WriteCSV(s.Out, result.Rows()) // the printer keeps its own failure
	default:
		result.Print(s.Out)
	}
	for _, p := range o.pictures() {
		if err := s.Host.DrawChart(p.path, p.format, result.Chart()); err != nil {
			return err
		}
		s.Err.Linef("Drew %s.", p.path)
	}
	return err
}
