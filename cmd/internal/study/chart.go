package study

import "github.com/cowl-lang/cowl/runtime/workbench"

// A Chart is some series of figures over one axis.
type Chart struct {
	Title, XLabel, YLabel string
	// Names label the places 0, 1, 2… of the X axis. Without them it is a line of numbers.
	Names   []string
	Percent bool // the figures are chances
	Bars    bool // rather than lines
	Series  []Series
	// HeatMaps, if there are any, are drawn in place of all the rest.
	HeatMaps []HeatMap
}

// A Series is one colour of a chart.
type Series struct {
	Name   string
	Points []Point
}

// A Point is one figure. Its interval is drawn, if it has one.
type Point struct {
	X float64
	Y workbench.Estimate
}
