import { cellText, isNumeric } from "../grid/cellText";
import type { Estimates, Field, Row, Value } from "../stream/client";

export const MAX_BARS = 100;
export const MAX_POINTS = 5000;
export const MAX_SERIES = 8;

/** What is drawn, by column index. */
export interface Spec {
  kind: "Bar" | "Line";
  x: number;
  y: number;
  /** The column whose values each have a colour. */
  split: number | undefined;
}

export interface Point {
  label: string;
  /** On the x axis: a number, a time in milliseconds, or the label's rank. */
  position: number;
  series: string;
  value: number;
  text: string;
  estimated: boolean;
  low?: number;
  high?: number;
}

export interface Plot {
  points: Point[];
  series: string[];
  axis: "time" | "number" | "label";
}

function axisOf(field: Field): Plot["axis"] {
  if (/^(DATE|DATETIME|TIMESTAMP)$/.test(field.type)) {
    return "time";
  }
  return isNumeric(field) ? "number" : "label";
}

/** The likeliest chart of a result, whose keys usually come first. None without a number. */
export function suggest(fields: readonly Field[]): Spec | undefined {
  const measure = fields.findIndex((field, at) => at > 0 && isNumeric(field));
  const y = measure >= 0 ? measure : fields.findIndex(isNumeric);
  const x = y === 0 && fields.length > 1 ? 1 : 0;
  const across = fields[x];
  if (y < 0 || !across) {
    return undefined;
  }
  const kind = x === y || axisOf(across) === "label" ? "Bar" : "Line";
  return { kind, x, y, split: y > 1 ? 1 : undefined };
}

/** A point for each row that has a number and a place, up to the limits. */
export function plot(
  spec: Spec,
  fields: readonly Field[],
  rows: readonly Row[],
  estimates: Estimates | undefined,
): Plot {
  const text = (row: Row, column: number) =>
    cellText(row[column] ?? null, fields[column] ?? { name: "", type: "" });
  const across = fields[spec.x];
  const axis = spec.kind === "Line" && across ? axisOf(across) : "label";
  const ranks = new Map<string, number>();
  const series = new Set<string>();
  const points: Point[] = [];
  for (const [index, row] of rows.slice(0, spec.kind === "Bar" ? MAX_BARS : MAX_POINTS).entries()) {
    const estimate = estimates?.[index]?.[spec.y];
    const label = text(row, spec.x);
    const name = spec.split === undefined ? "" : text(row, spec.split);
    ranks.set(label, ranks.get(label) ?? ranks.size);
    const position = axis === "label" ? ranks.get(label) : numberOf(row[spec.x], axis);
    const value = estimate?.value ?? numberOf(row[spec.y], "number");
    const hasColour = series.has(name) || series.size < MAX_SERIES;
    if (position !== undefined && value !== undefined && hasColour) {
      series.add(name);
      const point = { label, position, series: name, value, text: text(row, spec.y) };
      points.push({ ...point, estimated: Boolean(estimate), ...estimate });
    }
  }
  if (spec.kind === "Line") {
    points.sort((a, b) => a.position - b.position);
  }
  // Sorted, so that a series keeps its colour as partials reorder the rows.
  return { points, series: [...series].sort(), axis };
}

/** The range of the values and their bounds, with zero in it. */
export function extent(points: readonly Point[]): [number, number] {
  const values = points.flatMap(({ value, low = value, high = value }) => [low, high]);
  const [least, most] = [Math.min(0, ...values), Math.max(0, ...values)];
  return least === most ? [0, 1] : [least, most];
}

export function colourOf({ series }: Plot, name: string): string {
  return `var(--series-${series.indexOf(name)})`;
}

function numberOf(value: Value | undefined, axis: "time" | "number"): number | undefined {
  if (typeof value !== "string" && typeof value !== "number") {
    return undefined;
  }
  // A DATETIME has no zone, and Date.parse would give it the browser's.
  const number =
    axis === "time" ? Date.parse(String(value).replace(/(T[\d:.]+)$/, "$1Z")) : Number(value);
  return Number.isFinite(number) ? number : undefined;
}
