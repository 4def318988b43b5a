import { expect, test } from "vitest";
import { estimateText } from "../src/grid/estimateText";
import { sortedOrder } from "../src/grid/order";
import { afterKey, FIRST_CELL } from "../src/grid/selection";

test.each([
  ["INT64", [null, "-10", "9", "9007199254740992", "9007199254740993"]],
  ["NUMERIC", ["-0.5", "-0.25", "0", "0.000000001", "10"]],
  ["FLOAT64", [null, "NaN", "-Infinity", 2, 10, "Infinity"]],
  ["STRING", [null, "", "10", "9", "NaN", "a"]],
  ["TIMESTAMP", ["2026-01-01T00:00:00Z", "2026-01-01T00:00:00.500Z"]],
  ["INTERVAL", ["-1-2 0 0:0:0", "0-0 0 -0:0:1.5", "0-0 9 0:0:0", "0-0 10 0:0:0", "0-1 0 0:0:0"]],
  ["BYTES", ["AA==", "/w=="]],
])("%s sorts as in SQL", (type, sorted) => {
  const rows = sorted.toReversed().map((value) => [value]);
  const by = (descending) =>
    sortedOrder(rows, { name: "x", type }, { column: 0, descending }).map((at) => rows[at][0]);
  expect(by(false)).toEqual(sorted);
  expect(by(true)).toEqual(sorted.toReversed());
});

test.each([
  ["INT64", { value: 1004.4, low: 951, high: 1100.2 }, "1004", "96"],
  ["FLOAT64", { value: 0.123456, low: 0.1211, high: 0.1258 }, "0.1235", "0.0024"],
  ["NUMERIC", { value: 51234.567, low: 50000, high: 52000 }, "51235", "1235"],
  ["FLOAT64", { value: 2.718281 }, "2.718", undefined],
])("a %s estimate %j reads %s ± %s", (type, estimate, value, margin) => {
  const text = estimateText(estimate, { name: "x", type });
  expect([text.value, text.margin]).toEqual([value, margin]);
});

test("keys move within the grid, and shift extends", () => {
  const press = (keys) => afterKey(FIRST_CELL, keys, { rows: 50, columns: 3, pageRows: 10 });
  expect(press({ key: "ArrowUp" })).toEqual(FIRST_CELL);
  expect(press({ key: "End", ctrlKey: true }).focus).toEqual({ row: 49, column: 2 });
  expect(press({ key: "PageDown", shiftKey: true })).toEqual({
    anchor: { row: 0, column: 0 },
    focus: { row: 10, column: 0 },
  });
  expect(press({ key: "Tab" })).toBeUndefined();
});
