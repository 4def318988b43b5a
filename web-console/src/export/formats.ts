import { cellText, isNumeric } from "../grid/cellText";
import type { Estimate, Field, Row, Value } from "../stream/client";

/** Writes a result in pieces, so that it need never be one string. */
export interface Format {
  extension: string;
  mediaType: string;
  head(fields: readonly Field[]): string;
  rows(fields: readonly Field[], rows: readonly Row[], isFirst: boolean): string;
  tail: string;
}

export const CSV: Format = {
  extension: "csv",
  mediaType: "text/csv",
  // Without the byte order mark, Excel does not read UTF-8.
  head: (fields) => `\uFEFF${fields.map(({ name }) => quoted(name)).join(",")}\r\n`,
  rows: (fields, rows) =>
    rows
      .map((row) => `${fields.map((field, at) => csvCell(row[at] ?? null, field)).join(",")}\r\n`)
      .join(""),
  tail: "",
};

export const JSON_ARRAY: Format = {
  extension: "json",
  mediaType: "application/json",
  head: () => "[",
  rows: (fields, rows, isFirst) =>
    rows
      .map((row, at) => `${isFirst && at === 0 ? "" : ","}\n${JSON.stringify(record(row, fields))}`)
      .join(""),
  tail: "\n]\n",
};

/** A STRUCT becomes an object. INT64 and decimals stay strings, since readers would round them. */
export function jsonValue(value: Value, field: Field): unknown {
  if (value === null || typeof value !== "object") {
    return value;
  }
  if (field.type.startsWith("ARRAY<")) {
    const element = { ...field, type: field.type.slice("ARRAY<".length, -1) };
    return value.map((item) => jsonValue(item, element));
  }
  return record(value, field.fields ?? []);
}

interface Copied {
  field: Field;
  value: Value;
  estimate?: Estimate | null;
}

/** One cell as it is, or several as a spreadsheet takes them. An estimate keeps its mark. */
export function clipboardText(rows: readonly (readonly Copied[])[]): string {
  const alone = rows.length === 1 && rows[0]?.length === 1;
  const text = ({ field, value, estimate }: Copied) => {
    if (estimate) {
      return `≈ ${estimate.value}`;
    }
    return alone
      ? cellText(value, field)
      : csvCell(value, field).replace(/^"([^"\t\r\n]+)"$/, "$1");
  };
  return rows.map((row) => row.map(text).join("\t")).join("\n");
}

function record(values: Row, fields: readonly Field[]): object {
  const members = new Map<string, unknown>();
  fields.forEach((field, at) => {
    let name = field.name || `_field_${at + 1}`;
    while (members.has(name)) {
      name += `_${at + 1}`;
    }
    members.set(name, jsonValue(values[at] ?? null, field));
  });
  return Object.fromEntries(members);
}

/** NULL is an empty field, unlike the empty string. */
function csvCell(value: Value, field: Field): string {
  if (value === null) {
    return "";
  }
  if (typeof value === "object") {
    return quoted(JSON.stringify(jsonValue(value, field)));
  }
  const text = cellText(value, field);
  return typeof value === "boolean" || (isNumeric(field) && /^-?\d/.test(text))
    ? text
    : quoted(text);
}

/** An apostrophe makes a spreadsheet take as text what it would otherwise run as a formula. */
function quoted(text: string): string {
  const inert = /^(?:[\t\r\n]|\s*[=+\-@＝＋－＠])/.test(text) ? `'${text}` : text;
  return `"${inert.replaceAll('"', '""')}"`;
}
