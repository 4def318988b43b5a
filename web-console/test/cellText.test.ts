import { expect, test } from "vitest";
import { cellText } from "../src/grid/cellText";

test.each([
  ["INT64", "-9223372036854775808", "-9223372036854775808"],
  ["FLOAT64", 0.1 + 0.2, "0.30000000000000004"],
  ["FLOAT64", -0, "-0"],
  ["BOOL", false, "false"],
  ["STRING", null, "NULL"],
  ["ARRAY<STRING>", ["a, b", "NULL", null], '["a, b", "NULL", NULL]'],
  ["ARRAY<FLOAT64>", [1.5, "NaN"], "[1.5, NaN]"],
  ["ARRAY<INT64>", [], "[]"],
])("%s %j reads %s", (type, value, text) => {
  expect(cellText(value, { name: "x", type })).toBe(text);
});

test("struct members are named where they have names", () => {
  const fields = [
    { name: "a", type: "INT64" },
    { name: "", type: "ARRAY<STRING>" },
  ];
  const field = { name: "x", type: "ARRAY<STRUCT<a INT64, ARRAY<STRING>>>", fields };
  expect(cellText([["1", ["2"]], null], field)).toBe('[{a: 1, ["2"]}, NULL]');
});
