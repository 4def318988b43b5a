import { vi } from "vitest";
import { StreamClient } from "../src/stream/client";

/** A WebSocket whose other end is the test. */
export class FakeSocket {
  static OPEN = 1;
  readyState = 0;
  sent = [];
  onopen;
  onmessage;
  onclose;

  send(text) {
    if (this.readyState !== FakeSocket.OPEN) {
      throw new Error("The socket is not open");
    }
    this.sent.push(JSON.parse(text));
  }

  open() {
    this.readyState = FakeSocket.OPEN;
    this.onopen();
  }

  receive(frame) {
    this.onmessage({ data: JSON.stringify(frame) });
  }

  drop(reason = "") {
    this.readyState = 3;
    this.onclose({ reason });
  }
}

/** A client, and the sockets that it opens. */
export function fakeClient() {
  vi.useFakeTimers();
  const sockets = [];
  vi.stubGlobal(
    "WebSocket",
    class extends FakeSocket {
      constructor() {
        super();
        sockets.push(this);
      }
    },
  );
  return { client: new StreamClient("ws://127.0.0.1/v1/stream"), sockets };
}
