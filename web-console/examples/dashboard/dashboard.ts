// A page of another origin that follows `freshet demo --allow-origin ORIGIN` with the client alone.
import { StreamClient, type Row } from "../../src/stream/client";

const server = new URLSearchParams(location.search).get("server") ?? "http://127.0.0.1:9050";
const client = new StreamClient(`${server.replace(/^http/, "ws")}/v1/stream`);

client.onConnection = (connection) =>
  show("[role=status]", [
    connection === "connected"
      ? `Live from ${server}`
      : `No connection to ${server}. It must run with --allow-origin ${location.origin}`,
  ]);

follow(
  "#tiles",
  `SELECT status, COUNT(*), CAST(SUM(amount) AS STRING FORMAT '$999,990.00')
   FROM demo.live_orders GROUP BY status ORDER BY status`,
  (row) => element("article", cells("div", row)),
);

follow(
  "#changes",
  `SELECT order_id, category, status, CAST(amount AS STRING FORMAT '$999,990.00')
   FROM demo.live_orders ORDER BY updated_at DESC, order_id DESC LIMIT 10`,
  (row) => element("tr", cells("td", row)),
);

/** Keeps an element filled with a query's rows. The client resumes it after a lost connection. */
function follow(selector: string, sql: string, draw: (row: Row) => Element): void {
  client.answers(
    { sql, live: true },
    ({ rows }) => show(selector, rows.map(draw)),
    ({ message }) => show("[role=status]", [message]),
  );
}

function cells(tag: string, row: Row): Element[] {
  return row.map((value) => element(tag, [String(value)]));
}

/** A string becomes a text node, so a value is never taken for markup. */
function element(tag: string, children: (Element | string)[]): Element {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

function show(selector: string, children: (Element | string)[]): void {
  document.querySelector(selector)?.replaceChildren(...children);
}
