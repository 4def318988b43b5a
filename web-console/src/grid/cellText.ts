import type { Field, Value } from "../stream/client";

const NUMBER_TYPE = /^(INT64|FLOAT64|NUMERIC|BIGNUMERIC)\b/;

export function isNumeric(field: Field): boolean {
  return NUMBER_TYPE.test(field.type);
}

/** A value with every digit kept. Inside ARRAY and STRUCT text is quoted, so commas cannot mislead. */
export function cellText(value: Value, field: Field): string {
  return typeof value === "string" ? value : literal(value, field);
}

function literal(value: Value, field: Field): string {
  if (value === null) {
    return "NULL";
  }
  if (typeof value === "string") {
    return isNumeric(field) ? value : JSON.stringify(value);
  }
  if (typeof value !== "object") {
    return Object.is(value, -0) ? "-0" : String(value);
  }
  if (field.type.startsWith("ARRAY<")) {
    const element = { ...field, type: field.type.slice("ARRAY<".length, -1) };
    return `[${value.map((item) => literal(item, element)).join(", ")}]`;
  }
  const members = value.map((item, index) => {
    const member = field.fields?.[index];
    if (!member) {
      return JSON.stringify(item);
    }
    return member.name ? `${member.name}: ${literal(item, member)}` : literal(item, member);
  });
  return `{${members.join(", ")}}`;
}
