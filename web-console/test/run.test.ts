import { expect, test } from "vitest";
import { status } from "../src/result/status";
import { startRun } from "../src/run/startRun";
import { MAX_ROWS, reduce, STARTED } from "../src/run/state";
import { fakeClient } from "./FakeSocket";

const schema = { type: "schema", fields: [{ name: "n", type: "INT64" }] };
const done = { type: "done", stats: { totalRows: MAX_ROWS + 1 } };
const stopped = { type: "error", reason: "stopped", message: "" };
const partial = (value, truncated = false) => ({
  type: "partial",
  progress: 0.25,
  rows: [[value]],
  truncated,
});
const rows = (value, length = 1) => ({ type: "rows", rows: Array(length).fill([value]) });
const after = (...frames) => [schema, ...frames].reduce(reduce, STARTED);

test("a partial replaces the one before", () => {
  expect(after(partial("1"), partial("2"))).toMatchObject({ phase: "partial", rows: [["2"]] });
});

test("final rows replace the partial, add up, and are exact only once done", () => {
  const frames = [partial("1", true), rows("2"), rows("3")];
  expect(status(after(...frames)).label).toBe("Partial");
  expect(after(...frames, done)).toMatchObject({ phase: "done", rows: [["2"], ["3"]], cut: false });
  expect(status(after(...frames, done))).toMatchObject({ label: "Exact", detail: "2 rows." });
});

test("an empty result does not keep the last partial", () => {
  expect(after(partial("1"), done).rows).toEqual([]);
});

test("stop keeps the last partial, marked", () => {
  const state = after(partial("1"), stopped);
  expect(state).toMatchObject({ phase: "stopped", rows: [["1"]] });
  expect(status(state).detail).toBe("Not final: from 25% of the data. Values are those so far.");
});

test("a failure leaves no rows", () => {
  const failure = { type: "error", reason: "invalidQuery", message: "division by zero" };
  expect(after(rows("1"), failure)).toMatchObject({
    phase: "error",
    rows: [],
    failure,
  });
});

test("an unknown frame changes nothing", () => {
  expect(after(partial("1"), { type: "novel" })).toEqual(after(partial("1")));
});

test("a result is cut only when it has more rows than fit", () => {
  expect(status(after(rows("1", MAX_ROWS), done)).label).toBe("Exact");
  expect(status(after(rows("1", MAX_ROWS + 1), done))).toMatchObject({
    label: "Cut short",
    detail: "Only the first 100,000 rows of 100,001 are shown.",
  });
});

test("a run grants credit until it is full, then cancels once", () => {
  const { client, sockets } = fakeClient();
  let state;
  startRun(client, { sql: "a" }, (next) => (state = next));
  sockets[0].open();
  for (const frame of [schema, rows("1", MAX_ROWS - 1), rows("2", 2), rows("3"), stopped]) {
    sockets[0].receive({ ...frame, id: "q1" });
  }

  expect(sockets[0].sent).toMatchObject([
    { type: "query", credit: 4 },
    { type: "credit", frames: 1 },
    { type: "cancel" },
  ]);
  expect(state.rows).toHaveLength(MAX_ROWS);
  expect(state.rows.at(-1)).toEqual(["2"]);
  expect(status(state).label).toBe("Cut short");
});

test("estimates stay through a stop, and go with the first exact rows", () => {
  const estimated = { ...partial("1"), estimates: [[{ value: 4, low: 3, high: 5 }]] };
  expect(status(after(estimated)).label).toBe("Estimate");
  expect(after(estimated, stopped).estimates).toBe(estimated.estimates);
  expect(after(estimated, rows("4")).estimates).toBeUndefined();
  expect(after(estimated, done).estimates).toBeUndefined();
});

const round = { ...done, round: 1 };

test("a live round shows only once it is whole, even if it is empty", () => {
  const first = [rows("1"), round];
  expect(after(...first, rows("2"))).toMatchObject({ phase: "live", rows: [["1"]] });
  expect(after(...first, rows("2"), rows("3"), round).rows).toEqual([["2"], ["3"]]);
  expect(after(...first, round).rows).toEqual([]);
  expect(after(...first, rows("2"), stopped)).toMatchObject({ phase: "stopped", rows: [["1"]] });
});

test("an interrupted live query keeps its answer, marked, and drops half a round", () => {
  const lost = [rows("1"), round, rows("2"), { type: "interrupted" }];
  expect(status(after(...lost, schema, partial("9"))).label).toBe("Reconnecting");
  expect(after(...lost, schema, partial("9")).rows).toEqual([["1"]]);
  expect(after(...lost, schema, rows("3"), round).rows).toEqual([["3"]]);
  expect(status(after(...lost, schema, rows("3"), round)).label).toBe("Live");
});

test("a live round that outgrows the browser is cut short", () => {
  expect(status(after(round, rows("1", MAX_ROWS + 1))).label).toBe("Cut short");
});
