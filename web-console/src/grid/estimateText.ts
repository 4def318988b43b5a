import type { Estimate, Field } from "../stream/client";

export interface EstimateText {
  value: string;
  /** The farther bound's distance, so that `value ± margin` covers both. */
  margin?: string;
  description: string;
}

/** An estimate with no more decimals than its bounds can vouch for. */
export function estimateText({ value, low, high }: Estimate, field: Field): EstimateText {
  const whole = field.type === "INT64";
  if (low === undefined || high === undefined) {
    const text = value.toFixed(whole ? 0 : decimalsFor(value, 4));
    return { value: text, description: `About ${text}, with no bounds` };
  }
  const distance = Math.max(high - value, value - low);
  const decimals = whole ? 0 : decimalsFor(distance, 2);
  const scale = 10 ** decimals;
  const [from, to] = [Math.floor(low * scale) / scale, Math.ceil(high * scale) / scale];
  return {
    value: value.toFixed(decimals),
    margin: (Math.ceil(distance * scale) / scale).toFixed(decimals),
    description: `Between ${from.toFixed(decimals)} and ${to.toFixed(decimals)}, 95 times in 100`,
  };
}

function decimalsFor(magnitude: number, digits: number): number {
  const leading = magnitude === 0 ? 0 : Math.floor(Math.log10(Math.abs(magnitude)));
  return Math.min(Math.max(digits - 1 - leading, 0), 20);
}
