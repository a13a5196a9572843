// Package chart draws results as SVG and PNG pictures.
package chart

import (
	"bytes"
	"image/color"
	"math"
	"strconv"
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cowl-lang/cowl/cmd/internal/study"
)

const (
	width, height = 9 * vg.Inch, 5 * vg.Inch
	margin        = 12 // points
	// mostMarks is how many points a line may have and still show each one.
	mostMarks = 60
	// mostNames is how many labels fit along the X axis, and in the legend.
	mostNames = 20
)

// palette is Okabe and Ito's, whose colours people who are colour-blind can tell apart.
var palette = []color.RGBA{
	{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {213, 94, 0, 255},
	{204, 121, 167, 255}, {86, 180, 233, 255}, {90, 90, 90, 255},
}

// A figure is a chart that is being drawn.
type figure study.Chart

// Draw returns a chart as a file in a format: "svg" or "png".
func Draw(chart study.Chart, format string) ([]byte, error) {
	canvas, err := draw.NewFormattedCanvas(width, height, format)
	if err != nil {
		return nil, err
	}
	page := draw.New(canvas)
	page.FillPolygon(color.White, []vg.Point{{}, {X: width}, {X: width, Y: height}, {Y: height}})
	page = draw.Crop(page, margin, -margin, margin, -margin)
	if len(chart.HeatMaps) > 0 {
		drawHeatMaps(page, chart.HeatMaps)
	} else if err := figure(chart).draw(page); err != nil {
		return nil, err
	}
	var file bytes.Buffer
	_, err = canvas.WriteTo(&file)
	return file.Bytes(), err
}

func (c figure) draw(page draw.Canvas) error {
	p := c.frame()
	legend := plot.NewLegend()
	legend.Top, legend.Left = true, true
	legend.TextStyle.Font = sans(11)
	legend.Padding = 4
	for i, series := range c.Series {
		key, err := c.add(p, i)
		if err != nil {
			return err
		}
		if i < mostNames {
			legend.Add(label(series.Name, 32), key...)
		}
	}
	p.Y.Max += (p.Y.Max - p.Y.Min) / 25 // room above the highest point
	if c.Percent {
		p.Y.Max = min(p.Y.Max, 1)
	}
	legendWidth := legend.Rectangle(page).Size().X
	p.Draw(draw.Crop(page, 0, -legendWidth-margin, 0, 0))
	legend.Draw(draw.Crop(page, page.Size().X-legendWidth, 0, 0, -2*margin))
	return nil
}

func sans(size font.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

// label makes a user's text fit on one line, without the characters that XML forbids.
func label(text string, most int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || !unicode.IsGraphic(r) })
	return runewidth.Truncate(strings.Join(words, " "), most, "…")
}

// titled returns a plot that has only its title and the names of its axes.
func titled(title, xLabel, yLabel string) *plot.Plot {
	p := plot.New()
	p.Title.Text = label(title, 70)
	p.Title.TextStyle.Font = sans(14)
	p.Title.Padding = margin
	p.X.Label.Text, p.Y.Label.Text = label(xLabel, 70), label(yLabel, 50)
	for _, axis := range []*plot.Axis{&p.X, &p.Y} {
		axis.Label.TextStyle.Font = sans(12)
		axis.Label.Padding = margin / 2
		axis.Tick.Label.Font = sans(10)
	}
	return p
}

func (c figure) frame() *plot.Plot {
	p := titled(c.Title, c.XLabel, c.YLabel)
	p.X.Tick.Marker = ticks{most: 16, whole: c.wholeX()}
	p.Y.Tick.Marker = ticks{most: 8, percent: c.Percent}
	p.Y.Min = 0
	if c.Names != nil {
		nameAxis(&p.X, c.Names)
	}
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = nil, color.Gray{Y: 225}
	p.Add(grid)
	return p
}

func (c figure) wholeX() bool {
	for _, series := range c.Series {
		for _, point := range series.Points {
			if point.X != math.Round(point.X) {
				return false
			}
		}
	}
	return true
}

func nameAxis(axis *plot.Axis, names []string) {
	const lettersAcross = 80
	var marks plot.ConstantTicks
	longest := 0
	for i := 0; i < len(names); i += 1 + (len(names)-1)/(2*mostNames) {
		name := label(names[i], 24)
		marks = append(marks, plot.Tick{Value: float64(i), Label: name})
		longest = max(longest, len(name))
	}
	axis.Tick.Marker = marks
	axis.Min, axis.Max = -0.5, float64(len(names))-0.5
	if longest*len(marks) > lettersAcross {
		axis.Tick.Label.Rotation = math.Pi / 4
		axis.Tick.Label.XAlign, axis.Tick.Label.YAlign = draw.XRight, draw.YCenter
	}
}

// ticks marks an axis at round numbers.
type ticks struct {
	most           float64
	whole, percent bool
}

func (t ticks) Ticks(low, high float64) (marks []plot.Tick) {
	rough := (high - low) / t.most
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, times := range []float64{1, 2, 5, 10} {
		if step*times >= rough {
			step *= times
			break
		}
	}
	if t.whole {
		step = max(step, 1)
	}
	for i := range int(t.most) + 1 {
		at := (math.Ceil(low/step) + float64(i)) * step
		text := strconv.FormatFloat(at, 'g', 10, 64)
		if t.percent {
			text = strconv.FormatFloat(100*at, 'g', 10, 64) + "%"
		}
		if at <= high+step/1e6 {
			marks = append(marks, plot.Tick{Value: min(at, high), Label: text})
		}
	}
	return marks
}
