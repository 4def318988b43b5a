// A typed client for Freshet's streaming protocol. It imports nothing, so any page can copy it.

/** INT64 and decimals are strings, so they lose no digit. ARRAY and STRUCT are arrays. */
export type Value = null | boolean | number | string | readonly Value[];
export type Row = readonly Value[];

export interface Field {
  name: string;
  /** GoogleSQL text, such as `ARRAY<STRUCT<a INT64>>`. */
  type: string;
  /** The members of a STRUCT, or of an ARRAY's STRUCT elements. */
  fields?: readonly Field[];
}

export interface Query {
  sql: string;
  project?: string;
  dataset?: string;
  params?: Record<string, { type: string; value: Value }>;
  partials?: boolean;
  partialIntervalMs?: number;
  /** The server sends this many `rows` frames, then waits for `RunningQuery.grant`. */
  credit?: number;
}

export interface Stats {
  totalRows: number;
  elapsedMs: number;
  bytesProcessed: number;
  bytesRead: number;
  rowsScanned: number;
  partitionsScanned: number;
  partitionsTotal: number;
  shuffleBytes: number;
  spillBytes: number;
  affectedRows?: number;
}

export interface Failure {
  /** One of BigQuery's reasons, or `CONNECTION_LOST`. */
  reason: string;
  message: string;
  line?: number;
  column?: number;
}

/** Every query ends with exactly one `done` or `error`. */
export type Frame =
  | { type: "schema"; jobId: string; fields: readonly Field[] }
  | { type: "progress"; progress: number }
  | { type: "partial"; progress: number; rows: readonly Row[]; truncated: boolean }
  | { type: "rows"; rows: readonly Row[] }
  | { type: "done"; stats: Stats }
  | ({ type: "error" } & Failure);

export interface RunningQuery {
  /** Lets the server send this many more `rows` frames. */
  grant(frames: number): void;
  /** Asks the server to stop. The query ends with reason `stopped`, unless it finished first. */
  cancel(): void;
}

/** The reason of the `error` that the client itself gives when the socket closes. */
export const CONNECTION_LOST = "connectionLost";

/** Runs queries over one socket, which opens on first use, and again on the next use after a loss. */
export class StreamClient {
  readonly #url: string;
  readonly #listeners = new Map<string, (frame: Frame) => void>();
  /** Queries that wait for the socket to open. */
  readonly #unsent = new Map<string, Query>();
  #socket: WebSocket | undefined;
  #lastId = 0;

  /** @param url such as `ws://127.0.0.1:9050/v1/stream` */
  constructor(url: string) {
    this.#url = url;
  }

  query(query: Query, onFrame: (frame: Frame) => void): RunningQuery {
    const id = `q${++this.#lastId}`;
    this.#socket ??= this.#connect();
    this.#listeners.set(id, onFrame);
    this.#unsent.set(id, { ...query });
    this.#flush();
    return { grant: (frames) => this.#grant(id, frames), cancel: () => this.#cancel(id) };
  }

  #connect(): WebSocket {
    const socket = new WebSocket(this.#url);
    socket.onopen = () => this.#flush();
    socket.onmessage = (event: MessageEvent<string>) => {
      const { id, ...frame } = JSON.parse(event.data) as Frame & { id: string };
      this.#deliver(id, frame);
    };
    socket.onclose = (event) => this.#failAll(event.reason);
    return socket;
  }

  #flush(): void {
    if (this.#socket?.readyState === WebSocket.OPEN) {
      this.#unsent.forEach((query, id) => this.#send(id, { ...query, type: "query" }));
      this.#unsent.clear();
    }
  }

  #grant(id: string, frames: number): void {
    const unsent = this.#unsent.get(id);
    if (!unsent) {
      this.#send(id, { type: "credit", frames });
    } else if (unsent.credit !== undefined) {
      unsent.credit += frames;
    }
  }

  #cancel(id: string): void {
    if (this.#unsent.delete(id)) {
      this.#deliver(id, { type: "error", reason: "stopped", message: "The query was not sent." });
    } else {
      this.#send(id, { type: "cancel" });
    }
  }

  #send(id: string, message: object): void {
    if (this.#listeners.has(id)) {
      this.#socket?.send(JSON.stringify({ ...message, id }));
    }
  }

  #deliver(id: string, frame: Frame): void {
    const listener = this.#listeners.get(id);
    if (frame.type === "done" || frame.type === "error") {
      this.#listeners.delete(id);
    }
    listener?.(frame);
  }

  /** Nothing is sent again unasked: a statement that changes data may already have run. */
  #failAll(closeReason: string): void {
    this.#socket = undefined;
    const cause = closeReason === "" ? "" : ` (${closeReason})`;
    for (const id of [...this.#listeners.keys()]) {
      const message = this.#unsent.delete(id)
        ? `Could not reach ${this.#url}${cause}. The query was not sent.`
        : `The connection to the server was lost${cause}. A statement that changes data may have taken effect.`;
      this.#deliver(id, { type: "error", reason: CONNECTION_LOST, message });
    }
  }
}
