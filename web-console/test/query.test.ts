import { expect, test } from "vitest";
import { identifier, inPlace, parameterNames } from "../src/common/sqlText";
import { suggestions } from "../src/editor/suggestions";
import { draftOf, fragmentOf } from "../src/query/link";
import { newTab, queryOf } from "../src/query/tabs";

test.each([
  ["orders", "orders"],
  ["Order", "`Order`"],
  ["a`; DROP TABLE b\\", "`a\\`; DROP TABLE b\\\\`"],
])("%s is written %s", (name, sql) => {
  expect(identifier(name)).toBe(sql);
});

test("parameters are found outside strings, comments and quoted names", () => {
  const sql = 'SELECT @A, @a, \'@b\\\'@c\', """\n"@d""", `@e`, @@f -- @g\n/* @h */ @i, \'@j';
  expect(parameterNames(sql)).toEqual(["a", "i"]);
});

test("a selection keeps its line and column", () => {
  expect(inPlace("a;\n'😀';b;c", 8, 9)).toBe("\n    b");
});

test("an empty parameter is NULL unless it is a string", () => {
  const tab = newTab([], { parameters: { n: { type: "INT64", text: " " } } });
  expect(queryOf(tab, "SELECT @n, @constructor").params).toEqual({
    n: { type: "INT64", value: null },
    constructor: { type: "STRING", value: "" },
  });
});

test("a link carries a query whole, and never asks for it to be live", () => {
  const draft = {
    name: "a&b",
    sql: "SELECT '#%+é',\n @p",
    project: "p",
    dataset: "d",
    parameters: { p: { type: "TIME", text: "10:00:00" } },
  };
  expect(draftOf(fragmentOf({ ...draft, live: true }))).toEqual(draft);
  expect(draftOf("#other")).toBeUndefined();
});

const table = (name, column) => ({ table: name, columns: [{ name: column, type: "INT64" }] });
const catalog = {
  datasets: [
    { name: "shop", tables: [table("orders", "amount"), table("order lines", "from")] },
    { name: "air", tables: [table("flights", "delay")] },
  ],
  functions: [{ name: "ABS", usage: "ABS(x)", summary: "" }],
};

test.each([
  ["SELECT | FROM shop.orders", ["amount", "ABS"]],
  ["SELECT | FROM flights, `local.shop.order lines`", ["delay", "`from`", "ABS"]],
  ["SELECT O.| FROM flights JOIN shop.orders AS o", ["amount"]],
  ["SELECT 1 FROM shop.|", ["orders", "`order lines`"]],
  ["SELECT 1 FROM |", ["shop", "shop.orders", "shop.`order lines`", "air", "flights"]],
  ["SELECT | -- FROM shop.orders", ["ABS"]],
])("%s completes to %j", (text, expected) => {
  const found = suggestions({ catalog, dataset: "air" }, text.replace("|", ""), text.split("|")[0]);
  expect(found.map(({ apply, label }) => apply ?? label)).toEqual(expected);
});
