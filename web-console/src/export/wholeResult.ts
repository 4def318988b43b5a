import { size } from "../common/quantities";
import type { Field, Query, Row, StreamClient } from "../stream/client";
import type { Format } from "./formats";

export const MAX_DOWNLOAD_BYTES = 2 ** 30;
const CREDIT_FRAMES = 4;

export function fileOf(format: Format, fields: readonly Field[], rows: readonly Row[]): Blob {
  const parts = [format.head(fields), format.rows(fields, rows, true), format.tail];
  return new Blob(parts, { type: format.mediaType });
}

/** Runs a query for a file of all its rows. A failure gives no file, never a part of one. */
export function streamFile(
  client: StreamClient,
  query: Query,
  format: Format,
  onRows: (count: number) => void,
): { file: Promise<Blob>; cancel: () => void } {
  let cancel = () => {};
  const file = new Promise<Blob>((resolve, reject) => {
    const parts: BlobPart[] = [];
    let fields: readonly Field[] = [];
    let rows = 0;
    let bytes = 0;
    const whole = { ...query, live: false, partials: false, credit: CREDIT_FRAMES };
    const running = client.query(whole, (frame) => {
      if (frame.type === "schema") {
        fields = frame.fields;
      } else if (frame.type === "rows") {
        // The browser may keep a Blob on disk, and never a string.
        const part = new Blob([format.rows(fields, frame.rows, rows === 0)]);
        parts.push(part);
        rows += frame.rows.length;
        bytes += part.size;
        onRows(rows);
        if (bytes > MAX_DOWNLOAD_BYTES) {
          reject(new Error(`It is over ${size(MAX_DOWNLOAD_BYTES)}. Use freshet query instead.`));
          running.cancel();
        } else {
          running.grant(1);
        }
      } else if (frame.type === "done") {
        resolve(new Blob([format.head(fields), ...parts, format.tail], { type: format.mediaType }));
      } else if (frame.type === "error") {
        reject(new Error(frame.message));
      }
    });
    cancel = () => running.cancel();
  });
  return { file, cancel };
}
