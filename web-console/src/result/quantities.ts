const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];

export function count(value: number): string {
  return value.toLocaleString("en-US");
}

export function rowCount(rows: number): string {
  return `${count(rows)} ${rows === 1 ? "row" : "rows"}`;
}

/** Rounds down, so that 100% means all. */
export function percent(fraction: number): string {
  return `${Math.floor(fraction * 100)}%`;
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000
    ? `${Math.round(milliseconds)} ms`
    : `${(milliseconds / 1000).toFixed(2)} s`;
}

export function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${BYTE_UNITS[power]}`;
}
