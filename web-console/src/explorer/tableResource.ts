import type { Field, Row, Value } from "../stream/client";

export interface RestField {
  name: string;
  type: string;
  mode?: string;
  description?: string;
  fields?: RestField[];
}

/** What the console reads of `tables.get`. */
export interface TableResource {
  description?: string;
  schema?: { fields?: RestField[] };
  view?: { query: string };
  numRows?: string;
  numBytes?: string;
  numCurrentPhysicalBytes?: string;
  numPartitions?: string;
  lastModifiedTime: string;
  timePartitioning?: { type: string; field?: string };
  rangePartitioning?: { field: string; range: { interval: string } };
  clustering?: { fields: string[] };
  tableConstraints?: { primaryKey?: { columns: string[] } };
}

type RestValue = null | string | RestRow | { v: RestValue }[];
export interface RestRow {
  f: { v: RestValue }[];
}

const SQL_NAMES: Record<string, string | undefined> = {
  INTEGER: "INT64",
  FLOAT: "FLOAT64",
  BOOLEAN: "BOOL",
  RECORD: "STRUCT",
};

/** A column as the streaming protocol describes it, but for a STRUCT's members in `type`. */
export function fieldOf({ name, type, mode, fields }: RestField): Field {
  const element = SQL_NAMES[type] ?? type;
  return {
    name,
    type: mode === "REPEATED" ? `ARRAY<${element}>` : element,
    fields: fields?.map(fieldOf),
  };
}

/** A row of `tabledata.list` as the streaming protocol gives it. */
export function rowOf({ f }: RestRow, fields: readonly RestField[]): Row {
  return fields.map((field, at) => valueOf(f[at]?.v ?? null, field));
}

function valueOf(value: RestValue, field: RestField): Value {
  if (value === null || typeof value === "string") {
    return value !== null && field.type === "BOOLEAN" ? value === "true" : value;
  }
  return Array.isArray(value)
    ? value.map(({ v }) => valueOf(v, field))
    : rowOf(value, field.fields ?? []);
}

/** Every column, and after a STRUCT its fields, with their paths. */
export function flattened(fields: readonly RestField[], prefix = ""): [string, RestField][] {
  return fields.flatMap((field) => [
    [prefix + field.name, field],
    ...flattened(field.fields ?? [], `${prefix}${field.name}.`),
  ]);
}

export function partitioning(table: TableResource): { column: string; by: string } | undefined {
  const { timePartitioning: time, rangePartitioning: range } = table;
  if (time) {
    return { column: time.field ?? "_PARTITIONTIME", by: time.type.toLowerCase() };
  }
  return range && { column: range.field, by: `steps of ${range.range.interval}` };
}
