import { scaleLinear } from "d3-scale";
import { compact } from "../common/quantities";
import { colourOf, extent, type Plot } from "./model";

const TICKS = 5;

/** Bars lie on their sides, so that long labels can be read. */
export function Bars({ plot }: { plot: Plot }) {
  const scale = scaleLinear(extent(plot.points), [0, 100]).nice(TICKS);
  const span = (a: number, b: number) => ({
    left: `${scale(Math.min(a, b))}%`,
    width: `${Math.abs(scale(b) - scale(a))}%`,
  });
  return (
    <div class="bars" role="list" tabIndex={0}>
      {plot.points.map(({ label, series, value, text, estimated, low, high }, index) => (
        <div key={index} role="listitem" style={{ "--colour": colourOf(plot, series) }}>
          <span class="bar-label">{series ? `${label} · ${series}` : label}</span>
          <span class="bar-track">
            <i class="bar" style={span(0, value)} />
            {low !== undefined && high !== undefined && <i class="bound" style={span(low, high)} />}
          </span>
          <span class="bar-value" title={estimated ? undefined : text}>
            {estimated && "≈ "}
            {compact(value)}
          </span>
        </div>
      ))}
      <div class="bar-axis" aria-hidden="true">
        <span />
        <span class="bar-track">
          {scale.ticks(TICKS).map((tick) => (
            <span key={tick} style={{ left: `${scale(tick)}%` }}>
              {compact(tick)}
            </span>
          ))}
        </span>
      </div>
    </div>
  );
}
