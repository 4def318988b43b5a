import { expect, test } from "vitest";
import { extent, plot, suggest } from "../src/chart/model";
import { columnsOf } from "../src/execution/graph";

const fields = (...types) => types.map((type) => ({ name: type, type }));

test.each([
  [["STRING", "INT64"], { kind: "Bar", x: 0, y: 1 }],
  [["INT64", "STRING"], { kind: "Bar", x: 1, y: 0 }],
  [["DATE", "STRING", "NUMERIC"], { kind: "Line", x: 0, y: 2, split: 1 }],
  [["STRING"], undefined],
])("%j is charted as %j", (types, spec) => {
  expect(suggest(fields(...types))).toEqual(spec);
});

test("a line takes estimates and their bounds, in time's order, and skips what it cannot place", () => {
  const rows = [
    ["1970-01-01T00:00:02", "5"],
    ["1970-01-01T00:00:01", "-3"],
    ["1970-01-01T00:00:03", null],
    [null, "1"],
  ];
  const estimates = [[null, { value: 20, low: 15, high: 25 }]];
  const { points } = plot(
    { kind: "Line", x: 0, y: 1 },
    fields("DATETIME", "INT64"),
    rows,
    estimates,
  );
  expect(points).toMatchObject([
    { position: 1000, value: -3, estimated: false },
    { position: 2000, value: 20, estimated: true },
  ]);
  expect(extent(points)).toEqual([-3, 25]);
});

test("a stage stands before every stage that reads it", () => {
  const plan = [[], [], [0], [0, 1, 2]].map((inputs, stage) => ({ stage, inputs }));
  expect(columnsOf(plan).map((column) => column.map((it) => it.stage))).toEqual([[0], [1, 2], [3]]);
});
