import { expect, test } from "vitest";
import { clipboardText, CSV, JSON_ARRAY } from "../src/export/formats";
import { streamFile } from "../src/export/wholeResult";
import { fakeClient } from "./FakeSocket";

test.each([
  ["STRING", "=1+1", `"'=1+1"`],
  ["STRING", "  @SUM(A1)", `"'  @SUM(A1)"`],
  ["STRING", "-5", `"'-5"`],
  ["STRING", "\t+1", `"'\t+1"`],
  ["STRING", 'a "b",\nc', '"a ""b"",\nc"'],
  ["STRING", "", '""'],
  ["STRING", null, ""],
  ["INT64", "-9223372036854775808", "-9223372036854775808"],
  ["FLOAT64", "-Infinity", `"'-Infinity"`],
  ["ARRAY<STRING>", ["=a"], '"[""=a""]"'],
])("in CSV, %s %j is %s", (type, value, text) => {
  expect(CSV.rows([{ name: "x", type }], [[value]], true)).toBe(`${text}\r\n`);
});

test("a column's name is no formula either", () => {
  expect(CSV.head([{ name: "=a", type: "INT64" }])).toBe(`\uFEFF"'=a"\r\n`);
});

test("one cell is copied as it is, and several as a spreadsheet takes them", () => {
  const cell = (value) => ({ field: { name: "x", type: "STRING" }, value });
  expect(clipboardText([[cell("=a")]])).toBe("=a");
  expect(clipboardText([[cell("=a"), cell("b\tc")]])).toBe(`'=a\t"b\tc"`);
  expect(clipboardText([[{ ...cell("1"), estimate: { value: 4 } }]])).toBe("≈ 4");
});

function streamed(last) {
  const { client, sockets } = fakeClient();
  const { file } = streamFile(client, { sql: "a" }, JSON_ARRAY, () => {});
  const member = { name: "__proto__", type: "INT64" };
  const fields = [{ name: "s", type: "ARRAY<STRUCT<..>>", fields: [member, member] }];
  const rows = { type: "rows", rows: [[[["1", "2"]]]] };
  sockets[0].open();
  for (const frame of [{ type: "schema", fields }, rows, rows, last]) {
    sockets[0].receive({ ...frame, id: "q1" });
  }
  return file;
}

test("a streamed file has every frame's rows, and every member whatever its name", async () => {
  const row = '{"s":[{"__proto__":"1","__proto___2":"2"}]}';
  expect(await (await streamed({ type: "done" })).text()).toBe(`[\n${row},\n${row}\n]\n`);
});

test("a failure gives no file", async () => {
  await expect(streamed({ type: "error", message: "overflow" })).rejects.toThrow("overflow");
});
