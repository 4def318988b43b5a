import type { Dataset } from "../server/catalog";
import type { Settings } from "./settings";

interface Props {
  settings: Settings;
  datasets: readonly Dataset[];
  /** Whether the options for reading the file are in sight. */
  expanded: boolean;
  onChange: (settings: Settings) => void;
}

export function SettingsForm({ settings, datasets, expanded, onChange }: Props) {
  const text = (key: keyof Settings, label: string, placeholder?: string) => (
    <label>
      {label}
      <input
        value={settings[key]}
        placeholder={placeholder}
        required={placeholder === undefined}
        list={key === "dataset" ? "datasets" : undefined}
        spellcheck={false}
        onInput={(event) => onChange({ ...settings, [key]: event.currentTarget.value })}
      />
    </label>
  );
  const choice = (key: keyof Settings, label: string, options: Record<string, string>) => (
    <label>
      {label}
      <select
        value={settings[key]}
        onChange={(event) => onChange({ ...settings, [key]: event.currentTarget.value })}
      >
        {Object.entries(options).map(([value, name]) => (
          <option key={value} value={value}>
            {name}
          </option>
        ))}
      </select>
    </label>
  );
  return (
    <>
      <div class="fields">
        {text("dataset", "Dataset")}
        {text("table", "Table")}
        {choice("writeDisposition", "If it has rows", {
          WRITE_EMPTY: "Stop",
          WRITE_APPEND: "Add to them",
          WRITE_TRUNCATE: "Replace the table",
        })}
        <datalist id="datasets">
          {datasets.map(({ name }) => (
            <option key={name} value={name} />
          ))}
        </datalist>
      </div>
      <details open={expanded}>
        <summary>More options</summary>
        <div class="fields">
          {choice("header", "First row", { NAME: "Column names", POSITION: "Data" })}
          {text("delimiter", "Delimiter", "Detect")}
          {text("encoding", "Encoding", "UTF-8")}
          {choice("decimalSeparator", "Decimal separator", {
            "": "Detect",
            POINT: "Point",
            COMMA: "Comma",
          })}
          {choice("dateOrder", "Date order", {
            "": "Detect",
            DMY: "Day first",
            MDY: "Month first",
          })}
          {text("nullMarker", "Null marker", "An empty field")}
          {text("partitionBy", "Partition by", "DATE(created_at)")}
        </div>
      </details>
    </>
  );
}
