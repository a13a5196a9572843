package chart

import (
	"cmp"
	"image/color"
	"math"
	"slices"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/plotutil"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cowl-lang/cowl/cmd/internal/study"
)

// points lets a series be plotted.
type points []study.Point

func (p points) Len() int                { return len(p) }
func (p points) XY(i int) (x, y float64) { return p[i].X, p[i].Y.Value }
func (p points) YError(i int) (below, above float64) {
	return p[i].Y.Value - p[i].Y.Low, p[i].Y.High - p[i].Y.Value
}

// add plots a series, and returns what stands for it in the legend.
func (c figure) add(p *plot.Plot, number int) (key []plot.Thumbnailer, err error) {
	all := append(points{}, c.Series[number].Points...)
	colour := palette[number%len(palette)]
	if c.Bars {
		const filled = 0.8
		gap := c.narrowestGap() * filled
		each := gap / float64(len(c.Series))
		for i := range all {
			all[i].X += each*(float64(number)+0.5) - gap/2
		}
		key, err = addBars(p, all, each, colour)
	} else {
		key, err = addLine(p, all, colour, plotutil.Dashes(number/len(palette)))
	}
	if err != nil {
		return nil, err
	}
	return key, addIntervals(p, all)
}

func (c figure) narrowestGap() float64 {
	var places []float64
	for _, series := range c.Series {
		for _, point := range series.Points {
			places = append(places, point.X)
		}
	}
	slices.Sort(places)
	places = slices.Compact(places)
	gap := math.Inf(1)
	for i := 1; i < len(places); i++ {
		gap = min(gap, places[i]-places[i-1])
	}
	if c.Names != nil || math.IsInf(gap, 1) {
		return 1
	}
	return gap
}

// addBars draws polygons, since the library's own bars can only stand at 0, 1, 2…
func addBars(p *plot.Plot, all points, barWidth float64, colour color.Color) ([]plot.Thumbnailer, error) {
	outlines := make([]plotter.XYer, len(all))
	for i, point := range all {
		left, right, top := point.X-barWidth/2, point.X+barWidth/2, point.Y.Value
		outlines[i] = plotter.XYs{{X: left}, {X: left, Y: top}, {X: right, Y: top}, {X: right}}
	}
	bars, err := plotter.NewPolygon(outlines...)
	if err != nil {
		return nil, err
	}
	bars.Color = colour
	bars.LineStyle.Color = colour
	bars.Width = 0.5
	p.Add(bars)
	return []plot.Thumbnailer{bars}, nil
}

func addLine(p *plot.Plot, all points, colour color.Color, dashes []vg.Length) ([]plot.Thumbnailer, error) {
	slices.SortStableFunc(all, func(a, b study.Point) int { return cmp.Compare(a.X, b.X) }) // a sweep may list its values in any order
	line, marks, err := plotter.NewLinePoints(all)
	if err != nil {
		return nil, err
	}
	line.Color = colour
	line.Width = 1.5
	line.Dashes = dashes
	marks.Color = colour
	marks.Shape = draw.CircleGlyph{}
	p.Add(line)
	if len(all) > mostMarks {
		return []plot.Thumbnailer{line}, nil
	}
	p.Add(marks)
	return []plot.Thumbnailer{line, marks}, nil
}

func addIntervals(p *plot.Plot, all points) error {
	var unsure points
	for _, point := range all {
		if point.Y.Interval() != nil && point.Y.Low < point.Y.High {
			unsure = append(unsure, point)
		}
	}
	if len(unsure) == 0 || len(all) > mostMarks {
		return nil
	}
	whiskers, err := plotter.NewYErrorBars(unsure)
	if err == nil {
		p.Add(whiskers)
	}
	return err
}
