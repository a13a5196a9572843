import { scaleLinear } from "d3-scale";
import { line } from "d3-shape";
import type { TargetedPointerEvent, VNode } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import type { Chart, HeatMap, Point } from "../protocol";

const usualMargin = { top: 12, right: 12, bottom: 44, left: 52 };
const letterWidth = 7;
/** Names that do not fit side by side are slanted, unless there are more than one for this many pixels. */
const narrowestName = 16;
const mostDots = 60;

function colour(series: number): string {
  return `var(--series-${series % 6})`;
}

/** Never rounds what is merely unlikely to 0%, or what is merely likely to 100%. */
function percent(chance: number): string {
  if (chance > 0 && chance < 0.0001) return `${+(chance * 100).toPrecision(2)}%`;
  if (chance >= 0.99995 && chance < 1 - 1e-13) return ">99.99%";
  return `${+(chance * 100).toFixed(2)}%`;
}

export function ChartView({ chart, height = 320 }: { chart: Chart; height?: number }): VNode {
  const frame = useRef<HTMLElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const measure = (): void => setWidth(frame.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(measure);
    if (frame.current) observer.observe(frame.current);
    measure();
    return () => observer.disconnect();
  }, []);
  return (
    <figure ref={frame} class="chart">
      {chart.heatMaps.map((map) => (
        <HeatMapView key={map.title} map={map} />
      ))}
      {chart.series.length > 0 && width > 0 && <Plot chart={chart} width={width} height={height} />}
      {chart.series.length > 1 && (
        <figcaption>
          {chart.series.map((series, i) => (
            <span key={i}>
              <i style={{ background: colour(i) }} />
              {series.name}
            </span>
          ))}
        </figcaption>
      )}
    </figure>
  );
}

function Plot({ chart, width, height: usualHeight }: { chart: Chart; width: number; height: number }): VNode {
  const nameWidth = chart.names.reduce((widest, name) => Math.max(widest, Math.min(name.length, 20) * letterWidth), 0);
  const widthEach = (width - usualMargin.left) / chart.names.length;
  const isSlanted = nameWidth > widthEach && widthEach >= narrowestName;
  const slantHeight = isSlanted ? nameWidth * 0.65 : 0;
  const margin = { ...usualMargin, bottom: usualMargin.bottom + slantHeight };
  const height = usualHeight + slantHeight;
  const [pointedAt, setPointedAt] = useState<number | undefined>(undefined);
  const points = chart.series.flatMap((series) => series.points);
  const places = [...new Set(points.map((point) => point.x))].sort((a, b) => a - b);
  const gaps = places.slice(1).map((place, i) => place - (places[i] ?? 0));
  const step = gaps.length > 0 ? gaps.reduce((a, b) => Math.min(a, b)) : 1;
  const x = scaleLinear(
    [(places[0] ?? 0) - step / 2, (places.at(-1) ?? 0) + step / 2],
    [margin.left, width - margin.right],
  );
  const lowest = points.reduce((low, point) => Math.min(low, point.y.low ?? 0, point.y.value), 0);
  const highest = points.reduce((high, point) => Math.max(high, point.y.high ?? 0, point.y.value), 0);
  const top = chart.percent ? Math.min(highest, 1) : highest;
  const y = scaleLinear([lowest, top > lowest ? top : lowest + 1], [height - margin.bottom, margin.top]).nice(5);

  const figure = (value: number): string => (chart.percent ? percent(value) : `${+value.toFixed(4)}`);
  const nameOf = (place: number): string => chart.names[place] ?? `${+place.toFixed(4)}`;
  const longestName = places.reduce((longest, place) => Math.max(longest, nameOf(place).length), 1);
  const room = Math.max(2, (width - margin.left) / (longestName * letterWidth + 14));
  let ticks = places;
  if (chart.names.length > 0) {
    ticks = places.filter((_, i) => isSlanted || nameWidth <= widthEach || i % Math.ceil(places.length / room) === 0);
  } else if (places.length > room || gaps.some((gap) => gap !== step)) {
    ticks = x.ticks(room / 2).filter((tick) => step < 1 || Number.isInteger(tick));
  }

  const barWidth = Math.max(1, Math.min(96, (x(step) - x(0)) * 0.8) / chart.series.length);
  const path = line<Point>(
    (point) => x(point.x),
    (point) => y(point.y.value),
  );
  const mark = (point: Point, series: number, count: number): VNode => {
    const { value, low, high } = point.y;
    const middle = x(point.x) + (chart.bars ? (series - (chart.series.length - 1) / 2) * barWidth : 0);
    return (
      <g key={point.x}>
        <desc>{`${nameOf(point.x)}: ${figure(value)}`}</desc>
        {chart.bars ? (
          <rect
            x={middle - barWidth / 2}
            width={barWidth}
            y={y(Math.max(value, 0))}
            height={Math.abs(y(value) - y(0))}
            rx={2}
          />
        ) : (
          count <= mostDots && <circle cx={middle} cy={y(value)} r={3.5} />
        )}
        {low !== null && high !== null && low < high && (
          <line class="interval" x1={middle} x2={middle} y1={y(low)} y2={y(high)} />
        )}
      </g>
    );
  };

  const point = (event: TargetedPointerEvent<SVGSVGElement>): void => {
    const wanted = x.invert(event.clientX - event.currentTarget.getBoundingClientRect().left);
    setPointedAt(places.reduce((a, b) => (Math.abs(b - wanted) < Math.abs(a - wanted) ? b : a), Infinity));
  };
  const pointed = places.find((place) => place === pointedAt);

  return (
    <>
      <svg
        role="img"
        aria-label={chart.title}
        width={width}
        height={height}
        onPointerMove={point}
        onPointerDown={point}
        onPointerLeave={(event) => event.pointerType === "mouse" && setPointedAt(undefined)}
      >
        {pointed !== undefined && (
          <line class="guide" x1={x(pointed)} x2={x(pointed)} y1={margin.top} y2={height - margin.bottom} />
        )}
        {y.ticks(5).map((tick) => (
          <g key={tick}>
            <line class="grid" x1={margin.left} x2={width - margin.right} y1={y(tick)} y2={y(tick)} />
            <text x={margin.left - 8} y={y(tick) + 4} text-anchor="end">
              {figure(tick)}
            </text>
          </g>
        ))}
        {ticks.map((tick) => (
          <text
            key={tick}
            transform={`translate(${x(tick)} ${height - margin.bottom + 18}) rotate(${isSlanted ? -45 : 0})`}
            text-anchor={isSlanted ? "end" : "middle"}
          >
            {nameOf(tick)}
          </text>
        ))}
        <text x={(margin.left + width) / 2} y={height - 4} text-anchor="middle">
          {`${chart.yLabel}, by ${chart.xLabel}`}
        </text>
        {chart.series.map((series, i) => (
          <g key={i} fill={colour(i)}>
            {!chart.bars && <path d={path(series.points) ?? ""} fill="none" stroke={colour(i)} stroke-width={2} />}
            {(chart.bars || series.points.length <= 500) &&
              series.points.map((point) => mark(point, i, series.points.length))}
          </g>
        ))}
      </svg>
      {pointed !== undefined && (
        <div
          class="readout"
          style={x(pointed) < width / 2 ? { left: `${x(pointed) + 16}px` } : { right: `${width - x(pointed) + 16}px` }}
        >
          <b>{`${chart.xLabel} ${nameOf(pointed)}`}</b>
          <span class="dim">{chart.yLabel}</span>
          {chart.series.map((series, i) => {
            const found = series.points.find((point) => point.x === pointed);
            return (
              found && (
                <span key={i}>
                  <i style={{ background: colour(i) }} />
                  {figure(found.y.value)}
                </span>
              )
            );
          })}
        </div>
      )}
    </>
  );
}

function HeatMapView({ map }: { map: HeatMap }): VNode {
  const across = map.columns.values.length;
  return (
    <div class="scrolls" tabIndex={0}>
      <table class="heat">
        <caption>{map.title}</caption>
        <thead>
          <tr>
            <td />
            <th colSpan={across}>{map.columns.name}</th>
          </tr>
          <tr>
            <th scope="col">{map.rows.name}</th>
            {map.columns.values.map((value) => (
              <th key={value} scope="col">
                {value}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {map.rows.values.map((value, row) => (
            <tr key={row}>
              <th scope="row">{value}</th>
              {map.cells.slice(row * across, (row + 1) * across).map((cell, column) => (
                <td
                  key={column}
                  style={{ background: `color-mix(in srgb, var(--accent) ${cell.heat * 50}%, transparent)` }}
                >
                  {cell.text}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
