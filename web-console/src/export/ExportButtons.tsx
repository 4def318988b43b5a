import { Copy, Download, X } from "lucide-preact";
import { useEffect, useRef, useState } from "preact/hooks";
import { IconButton } from "../common/controls";
import { plural } from "../common/quantities";
import { copy, toast } from "../common/Toasts";
import { messageOf } from "../common/useLoaded";
import { isOverfull, isWhole } from "../run/state";
import type { Run } from "../run/useRun";
import { client } from "../server/socket";
import { clipboardText, CSV, JSON_ARRAY, type Format } from "./formats";
import { fileOf, streamFile } from "./wholeResult";

const REVOKE_AFTER_MS = 60_000;

/** Takes only an exact, whole result out of the page. */
export function ExportButtons({ run, name }: { run: Run; name: string }) {
  const { fields, rows } = run.state;
  const [fetched, setFetched] = useState<number | undefined>(undefined);
  const cancel = useRef(() => {});
  useEffect(() => () => cancel.current(), []);

  const whole = isWhole(run.state);
  // A script may write, so it is never run again unasked.
  const repeatable = isOverfull(run.state) && run.planned?.statementType === "SELECT";

  const refetch = (format: Format) => {
    const streaming = streamFile(client, run.query, format, setFetched);
    cancel.current = streaming.cancel;
    setFetched(0);
    return streaming.file;
  };
  const download = async (format: Format) => {
    try {
      const file = whole ? fileOf(format, fields, rows) : await refetch(format);
      save(file, `${name}.${format.extension}`);
    } catch (cause) {
      toast(`Nothing was downloaded. ${messageOf(cause)}`);
    }
    setFetched(undefined);
  };
  const copyAll = () => {
    const head = fields.map(({ name }) => ({ field: { name, type: "STRING" }, value: name }));
    const body = rows.map((row) => fields.map((field, at) => ({ field, value: row[at] ?? null })));
    void copy(clipboardText([head, ...body]), plural(rows.length, "row"));
  };

  if (fetched !== undefined) {
    return (
      <div class="exports">
        Fetching: {plural(fetched, "row")}
        <IconButton icon={X} label="Cancel the download" onClick={() => cancel.current()} />
      </div>
    );
  }
  return (
    <div class="exports">
      <IconButton icon={Copy} label="Copy all rows" disabled={!whole} onClick={copyAll} />
      {[CSV, JSON_ARRAY].map((format) => (
        <button
          key={format.extension}
          class="quiet"
          aria-label={`Download ${format.extension.toUpperCase()}`}
          title={repeatable ? "Runs the query again, for all its rows" : "The exact, whole result"}
          disabled={!whole && !repeatable}
          onClick={() => void download(format)}
        >
          <Download /> {format.extension.toUpperCase()}
        </button>
      ))}
    </div>
  );
}

function save(file: Blob, name: string): void {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(file);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), REVOKE_AFTER_MS);
}
