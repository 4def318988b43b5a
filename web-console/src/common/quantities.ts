const BYTE_UNITS = ["B", "KiB", "MiB", "GiB", "TiB"];
const COMPACT = new Intl.NumberFormat("en-US", {
  notation: "compact",
  maximumSignificantDigits: 3,
});
const AGES = [
  [86_400_000, "d"],
  [3_600_000, "h"],
  [60_000, "min"],
  [1000, "s"],
] as const;

export function count(value: number): string {
  return value.toLocaleString("en-US");
}

export function compact(value: number): string {
  return COMPACT.format(value);
}

export function plural(amount: number, noun: string): string {
  return `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
}

/** Rounds down, so that 100% means all. */
export function percent(fraction: number): string {
  return `${Math.floor(fraction * 100)}%`;
}

export function duration(milliseconds: number): string {
  return milliseconds < 1000
    ? `${Number(milliseconds.toFixed(milliseconds < 10 ? 1 : 0))} ms`
    : `${(milliseconds / 1000).toFixed(milliseconds < 10_000 ? 2 : 1)} s`;
}

export function size(bytes: number): string {
  const power = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), BYTE_UNITS.length - 1);
  return `${(bytes / 1024 ** power).toFixed(power === 0 ? 0 : 1)} ${BYTE_UNITS[power]}`;
}

export function ago(time: number, now: number): string {
  const age = AGES.find(([span]) => now - time >= span);
  return age ? `${Math.floor((now - time) / age[0])} ${age[1]} ago` : "just now";
}
