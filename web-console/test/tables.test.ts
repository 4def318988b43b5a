import { expect, test } from "vitest";
import { fieldOf, rowOf } from "../src/explorer/tableResource";
import { cellText } from "../src/grid/cellText";
import { loadConfiguration, defaultSettings, tableNameFor } from "../src/upload/settings";

test("a preview reads as a query's result does", () => {
  const members = [
    { name: "n", type: "INTEGER" },
    { name: "ok", type: "BOOLEAN" },
  ];
  const column = { name: "r", type: "RECORD", mode: "REPEATED", fields: members };
  const [value] = rowOf({ f: [{ v: [{ v: { f: [{ v: "1" }, { v: "false" }] } }] }] }, [column]);
  expect(cellText(value, fieldOf(column))).toBe("[{n: 1, ok: false}]");
});

test.each([
  ["Café sales (1).CSV.gz", "cafe_sales_1"],
  ["2026.v2.jsonl", "t_2026_v2"],
])("%s goes to table %s", (file, table) => {
  expect(tableNameFor(file)).toBe(table);
});

test("a load has one format, from its files' names", () => {
  const load = (...names) => {
    const files = names.map((name) => ({ name, size: 1 }));
    return loadConfiguration("p", defaultSettings("", files), files);
  };
  expect(load("a.ndjson.gz", "b.JSON").sourceFormat).toBe("NEWLINE_DELIMITED_JSON");
  expect(() => load("a.csv", "b.parquet")).toThrow("one format");
});
