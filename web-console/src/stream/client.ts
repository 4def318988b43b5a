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
  /** Checks and plans the query, and runs nothing. */
  dryRun?: boolean;
  /** Answers again whenever a table that it reads changes, until it is cancelled. */
  live?: boolean;
}

/** A cell's projected final value, perhaps with bounds that hold it 95 times in 100. */
export interface Estimate {
  value: number;
  low?: number;
  high?: number;
}
export type Estimates = readonly (readonly (Estimate | null)[])[];

export interface ScanPlan {
  table: string;
  rows: number;
  partitionsScanned: number;
  partitionsTotal: number;
  rowGroupsScanned: number;
  rowGroupsTotal: number;
  unpruned: readonly { filter: string; reason: string }[];
}

export interface StagePlan {
  stage: number;
  inputs: readonly number[];
  placement: "EVERY_SHARD" | "ONE_SHARD" | "RELAY" | "MIXER";
  steps: readonly string[];
  scan?: ScanPlan;
}

export interface StageStats {
  stage: number;
  rowsScanned: number;
  rowsIn: number;
  rowsOut: number;
  shuffleBytes: number;
  spillBytes: number;
  waitMs: number;
  readMs: number;
  computeMs: number;
  writeMs: number;
  slowestShardMs: number;
  averageShardMs: number;
}

export interface Stats {
  statementType: string;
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
  plan: readonly StagePlan[];
  stages: readonly StageStats[];
}

export interface Failure {
  /** One of BigQuery's reasons, or `CONNECTION_LOST`. */
  reason: string;
  message: string;
  line?: number;
  column?: number;
}

/**
 * A query ends with exactly one `done` or `error`. A live one has a `done` for each round, and ends
 * only with an `error`.
 */
export type Frame =
  | { type: "schema"; jobId: string; fields: readonly Field[] }
  | { type: "progress"; progress: number }
  | {
      type: "partial";
      progress: number;
      rows: readonly Row[];
      truncated: boolean;
      estimates?: Estimates;
    }
  | { type: "rows"; rows: readonly Row[] }
  | { type: "done"; stats: Stats; round?: number }
  | ({ type: "error" } & Failure)
  /** From the client itself: a live query lost its socket, and starts again on the next one. */
  | { type: "interrupted" };

export interface Answer {
  fields: readonly Field[];
  rows: readonly Row[];
  stats: Stats;
}

export interface RunningQuery {
  /** Lets the server send this many more `rows` frames. */
  grant(frames: number): void;
  /** Asks the server to stop. The query ends with reason `stopped`, unless it finished first. */
  cancel(): void;
}

/** `offline` means that the client has given up, until the next `connect` or query. */
export type Connection = "connected" | "reconnecting" | "offline";

/** The reason of the `error` that the client itself gives when the socket closes. */
export const CONNECTION_LOST = "connectionLost";

const MAX_RECONNECTS = 30;
const FIRST_RECONNECT_MS = 250;
const LONGEST_RECONNECT_MS = 10_000;

interface Submission {
  query: Query;
  onFrame: (frame: Frame) => void;
  sent: boolean;
}

/** Runs queries over one socket, which opens on first use, and again after a loss. */
export class StreamClient {
  onConnection: (connection: Connection) => void = () => {};

  readonly #url: string;
  readonly #token: () => string | undefined;
  readonly #submissions = new Map<string, Submission>();
  #socket: WebSocket | undefined;
  #reconnects = 0;
  #reconnectTimer: ReturnType<typeof setTimeout> | undefined;
  #lastId = 0;

  /**
   * @param url such as `ws://127.0.0.1:9050/v1/stream`
   * @param token asked at each connection, for a server with authentication
   */
  constructor(url: string, token: () => string | undefined = () => undefined) {
    this.#token = token;
    this.#url = url;
  }

  query(query: Query, onFrame: (frame: Frame) => void): RunningQuery {
    const id = `q${++this.#lastId}`;
    this.#submissions.set(id, { query: { ...query }, onFrame, sent: false });
    this.connect();
    this.#flush();
    return { grant: (frames) => this.#grant(id, frames), cancel: () => this.#cancel(id) };
  }

  /** Gives a small result whole: once, or for a live query after each change. */
  answers(
    query: Omit<Query, "credit" | "partials">,
    onAnswer: (answer: Answer) => void,
    onFailure: (failure: Failure) => void,
  ): RunningQuery {
    let fields: readonly Field[] = [];
    let rows: readonly Row[] = [];
    return this.query({ ...query, partials: false }, (frame) => {
      if (frame.type === "schema") {
        fields = frame.fields;
        rows = [];
      } else if (frame.type === "rows") {
        rows = rows.concat(frame.rows);
      } else if (frame.type === "done") {
        const answer = { fields, rows, stats: frame.stats };
        rows = [];
        onAnswer(answer);
      } else if (frame.type === "error") {
        onFailure(frame);
      }
    });
  }

  /** Opens the socket now, unless it is open or opening. */
  connect(): void {
    if (this.#socket) {
      return;
    }
    clearTimeout(this.#reconnectTimer);
    const socket = new WebSocket(this.#url);
    socket.onopen = () => {
      const token = this.#token();
      if (token !== undefined) {
        this.#send({ type: "auth", token });
      }

      this.#reconnects = 0;
      this.#flush();
      this.onConnection("connected");
    };
    socket.onmessage = (event: MessageEvent<string>) => {
      const { id, ...frame } = JSON.parse(event.data) as Frame & { id: string };
      this.#deliver(id, frame);
    };
    socket.onclose = (event) => this.#lose(event.reason);
    this.#socket = socket;
  }

  #flush(): void {
    if (this.#socket?.readyState !== WebSocket.OPEN) {
      return;
    }
    for (const [id, submission] of this.#submissions) {
      if (!submission.sent) {
        submission.sent = true;
        this.#send({ ...submission.query, type: "query", id });
      }
    }
  }

  #grant(id: string, frames: number): void {
    const submission = this.#submissions.get(id);
    if (submission?.sent) {
      this.#send({ type: "credit", id, frames });
    } else if (submission?.query.credit !== undefined) {
      submission.query.credit += frames;
    }
  }

  #cancel(id: string): void {
    const submission = this.#submissions.get(id);
    if (submission?.sent) {
      // If the socket is lost before the answer comes, it must not start again.
      submission.query.live = false;
      this.#send({ type: "cancel", id });
    } else {
      this.#deliver(id, { type: "error", reason: "stopped", message: "The query was not sent." });
    }
  }

  #send(message: object): void {
    this.#socket?.send(JSON.stringify(message));
  }

  #deliver(id: string, frame: Frame): void {
    const submission = this.#submissions.get(id);
    if (frame.type === "error" || (frame.type === "done" && frame.round === undefined)) {
      this.#submissions.delete(id);
    }
    submission?.onFrame(frame);
  }

  /** Only live queries are sent again: any other may have changed data. */
  #lose(closeReason: string): void {
    this.#socket = undefined;
    const retrying = this.#reconnects < MAX_RECONNECTS;
    if (retrying) {
      const delay = Math.min(FIRST_RECONNECT_MS * 2 ** this.#reconnects++, LONGEST_RECONNECT_MS);
      this.#reconnectTimer = setTimeout(() => this.connect(), delay);
    }
    const cause = closeReason === "" ? "" : ` (${closeReason})`;
    for (const [id, submission] of [...this.#submissions]) {
      if (submission.query.live && retrying) {
        submission.sent = false;
        submission.onFrame({ type: "interrupted" });
      } else {
        const message = submission.sent
          ? `The connection to the server was lost${cause}. A statement that changes data may have taken effect.`
          : `Could not reach ${this.#url}${cause}. The query was not sent.`;
        this.#deliver(id, { type: "error", reason: CONNECTION_LOST, message });
      }
    }
    this.onConnection(retrying ? "reconnecting" : "offline");
  }
}
