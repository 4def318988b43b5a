import { FileUp } from "lucide-preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { Problem } from "../common/controls";
import { percent, plural, size } from "../common/quantities";
import { toast } from "../common/Toasts";
import { messageOf } from "../common/useLoaded";
import type { Dataset, TableName } from "../server/catalog";
import { defaultSettings, tableNameFor } from "./settings";
import { SettingsForm } from "./SettingsForm";
import { upload } from "./upload";
import "./upload.css";

interface Props {
  project: string;
  datasets: readonly Dataset[];
  dataset: string;
  files: readonly File[];
  onLoaded: (table: TableName) => void;
  onClose: () => void;
}

export function UploadDialog({ project, datasets, onLoaded, onClose, ...given }: Props) {
  const dialog = useRef<HTMLDialogElement>(null);
  const [closing] = useState(() => new AbortController());
  const [files, setFiles] = useState(given.files);
  const [settings, setSettings] = useState(() => defaultSettings(given.dataset, given.files));
  const [progress, setProgress] = useState<number | undefined>(undefined);
  const [error, setError] = useState<string | undefined>(undefined);
  const [notes, setNotes] = useState<string[]>([]);
  useLayoutEffect(() => {
    dialog.current?.showModal();
    return () => closing.abort();
  }, []);

  const choose = (chosen: FileList | null | undefined) => {
    setFiles([...(chosen ?? [])]);
    setSettings({ ...settings, table: settings.table || tableNameFor(chosen?.[0]?.name ?? "") });
  };
  const load = async () => {
    setError(undefined);
    setProgress(0);
    const { signal } = closing;
    try {
      const job = await upload({ project, settings, files, signal, onProgress: setProgress });
      const { outputRows, freshetNotes = [] } = job.statistics.load ?? {};
      const name = { dataset: settings.dataset.trim(), table: settings.table.trim() };
      toast(`Loaded ${plural(Number(outputRows), "row")} into ${name.dataset}.${name.table}.`);
      onLoaded(name);
      setNotes(freshetNotes);
      if (freshetNotes.length === 0) {
        dialog.current?.close();
      }
    } catch (cause) {
      (signal.aborted ? toast : setError)(messageOf(cause));
    }
    setProgress(undefined);
  };

  const busy = progress !== undefined;
  const loaded = notes.length > 0;
  return (
    <dialog
      ref={dialog}
      aria-label="Upload"
      onClose={onClose}
      onDragOver={(event) => event.preventDefault()}
      onDrop={(event) => {
        event.preventDefault();
        choose(event.dataTransfer?.files);
      }}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void load();
        }}
      >
        <h2>{loaded ? "Loaded, with notes on its columns" : "Upload to a table"}</h2>
        <fieldset disabled={busy} hidden={loaded}>
          <label class="file-picker">
            <FileUp />
            <b>{files.map(({ name }) => name).join(", ") || "Choose or drop files"}</b>
            {files.length > 0
              ? size(files.reduce((sum, file) => sum + file.size, 0))
              : "CSV, JSON Lines, Parquet or Avro"}
            <input type="file" multiple onChange={(event) => choose(event.currentTarget.files)} />
          </label>
          <SettingsForm
            settings={settings}
            datasets={datasets}
            expanded={error !== undefined}
            onChange={setSettings}
          />
        </fieldset>
        {notes.map((note) => (
          <p key={note}>{note}</p>
        ))}
        {error !== undefined && <Problem message={error} />}
        <footer>
          <span role="status">
            {busy && (progress < 1 ? `Uploading: ${percent(progress)}` : "Reading the rows…")}
          </span>
          <button type="button" onClick={() => dialog.current?.close()}>
            {loaded || progress === 1 ? "Close" : "Cancel"}
          </button>
          <button class="primary" hidden={loaded} disabled={busy || files.length === 0}>
            Load
          </button>
        </footer>
      </form>
    </dialog>
  );
}
