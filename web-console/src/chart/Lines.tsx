import { scaleLinear, scaleUtc } from "d3-scale";
import { useRef, useState } from "preact/hooks";
import { compact } from "../common/quantities";
import { useSize } from "../common/useSize";
import { colourOf, extent, type Plot, type Point } from "./model";

const MARGIN = { top: 12, right: 28, bottom: 26, left: 52 };
const PIXELS_A_TICK = 140;
const MAX_DOTS = 60;

export function Lines({ plot }: { plot: Plot }) {
  const frame = useRef<HTMLDivElement>(null);
  const { width, height } = useSize(frame);
  const [pointer, setPointer] = useState<number | undefined>(undefined);
  const { points } = plot;

  const domain = [points[0]?.position ?? 0, points.at(-1)?.position ?? 1];
  const x = scaleLinear(domain, [MARGIN.left, width - MARGIN.right]);
  const y = scaleLinear(extent(points), [height - MARGIN.bottom, MARGIN.top]).nice(5);
  const path = (line: Point[], valueOf: (point: Point) => number) =>
    line.map((point) => `${x(point.position)},${y(valueOf(point))}`).join(" ");
  const hovered = pointer === undefined ? [] : nearest(points, x.invert(pointer));
  const dotted = points.length <= MAX_DOTS ? points : hovered;

  return (
    <div class="lines" ref={frame}>
      <svg
        width={width}
        height={height}
        role="img"
        aria-label="Line chart of the rows beside it"
        onPointerMove={(event) => setPointer(event.offsetX)}
        onPointerLeave={() => setPointer(undefined)}
      >
        {y.ticks(5).map((tick) => (
          <g key={tick} transform={`translate(0 ${y(tick)})`}>
            <line x1={MARGIN.left} x2={width - MARGIN.right} />
            <text x={MARGIN.left - 10} dy="0.32em" text-anchor="end">
              {compact(tick)}
            </text>
          </g>
        ))}
        {ticksAcross(plot, domain, Math.max(2, width / PIXELS_A_TICK)).map(([at, label]) => (
          <text key={at} x={x(at)} y={height - 6} text-anchor="middle">
            {label}
          </text>
        ))}
        {plot.series.map((name) => {
          const line = points.filter((point) => point.series === name);
          const upper = path(line, (point) => point.high ?? point.value);
          const lower = path(line.toReversed(), (point) => point.low ?? point.value);
          return (
            <g key={name} style={{ "--colour": colourOf(plot, name) }}>
              {line.some((point) => point.low !== undefined) && (
                <polygon class="bound" points={`${upper} ${lower}`} />
              )}
              <polyline points={path(line, (point) => point.value)} />
            </g>
          );
        })}
        {dotted.map((point, index) => (
          <circle
            key={index}
            cx={x(point.position)}
            cy={y(point.value)}
            r={hovered.includes(point) ? 4.5 : 2.5}
            style={{ "--colour": colourOf(plot, point.series) }}
          />
        ))}
      </svg>
      {pointer !== undefined && hovered[0] && (
        <div
          class="readout"
          style={
            pointer < width / 2
              ? { left: `${pointer + 16}px` }
              : { right: `${width - pointer + 16}px` }
          }
        >
          <b>{hovered[0].label}</b>
          {hovered.slice(0, plot.series.length).map((point, index) => (
            <span key={index} class="key" style={{ "--colour": colourOf(plot, point.series) }}>
              {point.series} {point.estimated ? `≈ ${compact(point.value)}` : point.text}
            </span>
          ))}
        </div>
      )}
    </div>
  );
}

function nearest(points: readonly Point[], position: number): Point[] {
  const distance = (point: Point) => Math.abs(point.position - position);
  const least = Math.min(...points.map(distance));
  return points.filter((point) => distance(point) === least);
}

function ticksAcross({ axis, points }: Plot, domain: number[], room: number): [number, string][] {
  if (axis === "time") {
    const scale = scaleUtc().domain(domain);
    return scale.ticks(room).map((time) => [time.getTime(), scale.tickFormat()(time)]);
  }
  const ticks = scaleLinear().domain(domain).ticks(room);
  if (axis === "number") {
    return ticks.map((tick) => [tick, String(tick)]);
  }
  return ticks.flatMap((tick) => {
    const label = points.find((point) => point.position === tick)?.label;
    return label === undefined ? [] : [[tick, label.slice(0, 14)]];
  });
}
