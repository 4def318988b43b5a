import type { Field, Row, Value } from "../stream/client";
import { cellText } from "./cellText";

export interface Sort {
  column: number;
  descending: boolean;
}

type Key = bigint | number | string;

/** BIGNUMERIC's. */
const MAX_DECIMALS = 38;

/** Ascending, descending, then the query's own order again. */
export function nextSort(sort: Sort | undefined, column: number): Sort | undefined {
  if (sort?.column !== column) {
    return { column, descending: false };
  }
  return sort.descending ? undefined : { column, descending: true };
}

/** The rows' indexes in sorted order. As in SQL, NULL is least and NaN is next. */
export function sortedOrder(rows: readonly Row[], field: Field, sort: Sort): number[] {
  const keys = rows.map((row): [number, Key] => {
    const value = row[sort.column] ?? null;
    if (value === null || (value === "NaN" && field.type === "FLOAT64")) {
      return [value === null ? 0 : 1, 0];
    }
    return [2, keyOf(value, field)];
  });
  const sign = sort.descending ? -1 : 1;
  return [...keys.entries()]
    .sort(([, [rankA, a]], [, [rankB, b]]) => sign * (rankA - rankB || +(a > b) - +(a < b)))
    .map(([index]) => index);
}

function keyOf(value: Value, field: Field): Key {
  const text = cellText(value, field);
  switch (field.type) {
    case "INT64":
    case "NUMERIC":
    case "BIGNUMERIC": {
      const [whole = "", fraction = ""] = text.split(".");
      return BigInt(whole + fraction.padEnd(MAX_DECIMALS, "0"));
    }
    case "FLOAT64":
      return Number(text);
    case "TIMESTAMP":
      return text.replace("Z", ""); // Or a whole second would follow its fractions.
    case "BYTES":
      return atob(text);
    case "INTERVAL":
      return intervalSeconds(text);
    default:
      return text;
  }
}

/** Of `Y-M D H:M:S`, in which each of the three parts has its own sign, and a month has 30 days. */
function intervalSeconds(text: string): number {
  const [months = 0, days = 0, seconds = 0] = text.split(" ").map((part, index) => {
    const digits = part.replace(/^-/, "").split(/[-:]/);
    const total = digits.reduce((sum, digit) => sum * (index === 0 ? 12 : 60) + Number(digit), 0);
    return part.startsWith("-") ? -total : total;
  });
  return (months * 30 + days) * 86_400 + seconds;
}
