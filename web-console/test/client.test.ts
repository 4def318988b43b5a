import { expect, test, vi } from "vitest";
import { fakeClient } from "./FakeSocket";

function submit(client, query) {
  const frames = [];
  return { frames, ...client.query(query, (frame) => frames.push(frame)) };
}

test("queries share a socket, and each gets its own frames until it ends", () => {
  const { client, sockets } = fakeClient();
  const first = submit(client, { sql: "a" });
  sockets[0].open();
  const second = submit(client, { sql: "b", dataset: "demo" });
  sockets[0].receive({ type: "rows", id: "q2", rows: [["9223372036854775807"]] });
  sockets[0].receive({ type: "done", id: "q1", stats: {} });
  sockets[0].receive({ type: "progress", id: "q1", progress: 1 });
  first.cancel();
  second.grant(2);
  second.cancel();

  expect(sockets).toHaveLength(1);
  expect(sockets[0].sent).toEqual([
    { type: "query", id: "q1", sql: "a" },
    { type: "query", id: "q2", sql: "b", dataset: "demo" },
    { type: "credit", id: "q2", frames: 2 },
    { type: "cancel", id: "q2" },
  ]);
  expect(first.frames).toEqual([{ type: "done", stats: {} }]);
  expect(second.frames).toEqual([{ type: "rows", rows: [["9223372036854775807"]] }]);
});

test("before the socket opens, cancel withdraws a query and credit adds up", () => {
  const { client, sockets } = fakeClient();
  const cancelled = submit(client, { sql: "a" });
  cancelled.cancel();
  submit(client, { sql: "b", credit: 1 }).grant(2);
  sockets[0].open();

  expect(cancelled.frames).toMatchObject([{ type: "error", reason: "stopped" }]);
  expect(sockets[0].sent).toEqual([{ type: "query", id: "q2", sql: "b", credit: 3 }]);
});

test("a lost socket fails its queries, and the next query reconnects without repeating them", () => {
  const { client, sockets } = fakeClient();
  const lost = submit(client, { sql: "INSERT" });
  sockets[0].open();
  sockets[0].drop("shutting down");
  submit(client, { sql: "b" });
  lost.cancel();
  sockets[1].open();

  expect(lost.frames).toMatchObject([
    { reason: "connectionLost", message: expect.stringContaining("lost (shutting down)") },
  ]);
  expect(sockets[1].sent).toEqual([{ type: "query", id: "q2", sql: "b" }]);
});

test("an unreachable server is told apart from a lost one", () => {
  const { client, sockets } = fakeClient();
  const { frames } = submit(client, { sql: "a" });
  sockets[0].drop();

  expect(frames[0].message).toBe(
    "Could not reach ws://127.0.0.1/v1/stream. The query was not sent.",
  );
});

test("a live query answers each round, and starts again on the next socket", () => {
  const { client, sockets } = fakeClient();
  const answers = [];
  client.answers({ sql: "a", live: true }, ({ rows }) => answers.push(rows), expect.unreachable);
  client.query({ sql: "cancelled", live: true }, () => {});
  const receive = (socket, ...frames) =>
    frames.forEach((it) => socket.receive({ id: "q1", ...it }));
  const schema = { type: "schema", fields: [] };
  const rows = (value) => ({ type: "rows", rows: [[value]] });
  const done = { type: "done", round: 1, stats: {} };
  sockets[0].open();
  submit(client, { sql: "also cancelled", live: true }).cancel();
  receive(sockets[0], schema, rows(1), done, rows(2), done, rows("half a round"));
  receive(sockets[0], { id: "q2", type: "error", reason: "stopped" });
  sockets[0].drop();
  vi.runOnlyPendingTimers();
  sockets[1].open();
  receive(sockets[1], schema, rows(3), done);

  expect(sockets[1].sent).toMatchObject([{ id: "q1", sql: "a", live: true }]);
  expect(answers).toEqual([[[1]], [[2]], [[3]]]);
});

test("reconnecting ends, and then a live query fails", () => {
  const { client, sockets } = fakeClient();
  let connection;
  client.onConnection = (next) => (connection = next);
  const { frames } = submit(client, { sql: "a", live: true });
  for (const socket of sockets) {
    socket.drop();
    vi.runOnlyPendingTimers();
  }

  expect(sockets).toHaveLength(31);
  expect(connection).toBe("offline");
  expect(frames.at(-1).reason).toBe("connectionLost");
});
