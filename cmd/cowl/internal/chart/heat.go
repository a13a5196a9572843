package chart

import (
	"image/color"
	"math"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/cowl-lang/cowl/cmd/internal/study"
)

// The ends of a heat map's scale. They differ in lightness, so the map reads in grey too.
var (
	cold = color.RGBA{240, 246, 252, 255}
	hot  = color.RGBA{0, 68, 130, 255}
)

// drawHeatMaps shares a page among some maps.
func drawHeatMaps(page draw.Canvas, maps []study.HeatMap) {
	across := int(math.Ceil(math.Sqrt(float64(len(maps)))))
	tiles := draw.Tiles{Cols: across, Rows: 1 + (len(maps)-1)/across, PadX: margin, PadY: margin}
	for i, h := range maps {
		p := titled(label(h.Title, 70/across), h.Columns.Name, h.Rows.Name)
		p.X.Label.Text += ".   " + h.Scale()
		nameAxis(&p.X, namesOf(h.Columns))
		nameAxis(&p.Y, namesOf(h.Rows))
		// The first row is at the top, as in the printed grid.
		p.Y.Scale = plot.InvertedScale{Normalizer: plot.LinearScale{}}
		p.Y.Tick.Label.Rotation = 0
		p.Add(heatCells(h))
		p.Draw(tiles.At(page, i%across, i/across))
	}
}

func namesOf(swept study.Swept) (names []string) {
	for _, v := range swept.Values {
		names = append(names, v.String())
	}
	return names
}

// heatCells plots a map's cells, each with its figure if that fits.
type heatCells study.HeatMap

func (h heatCells) Plot(page draw.Canvas, p *plot.Plot) {
	toX, toY := p.Transforms(&page)
	for i, cell := range h.Cells {
		column := float64(i % len(h.Columns.Values))
		row := float64(i / len(h.Columns.Values))
		left, right := toX(column-0.5), toX(column+0.5)
		top, bottom := toY(row-0.5), toY(row+0.5)
		page.FillPolygon(shade(cell.Heat), []vg.Point{{X: left, Y: top}, {X: right, Y: top}, {X: right, Y: bottom}, {X: left, Y: bottom}})

		style := p.X.Label.TextStyle
		style.Font = sans(10)
		style.XAlign, style.YAlign = draw.XCenter, draw.YCenter
		if cell.Heat > 0.55 {
			style.Color = color.White
		}
		if style.Width(cell.Text) < right-left && style.Height(cell.Text) < top-bottom {
			page.FillText(style, vg.Point{X: toX(column), Y: toY(row)}, cell.Text)
		}
	}
}

func shade(heat float64) color.Color {
	mix := func(from, to uint8) uint8 { return uint8(float64(from) + heat*(float64(to)-float64(from))) }
	return color.RGBA{mix(cold.R, hot.R), mix(cold.G, hot.G), mix(cold.B, hot.B), 255}
}
