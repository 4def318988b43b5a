/** What the user may say of an upload. An empty text leaves the choice to the server. */
export interface Settings {
  dataset: string;
  table: string;
  writeDisposition: string;
  header: string;
  delimiter: string;
  encoding: string;
  nullMarker: string;
  decimalSeparator: string;
  dateOrder: string;
  partitionBy: string;
}

const FORMATS: [RegExp, string][] = [
  [/\.(json|jsonl|ndjson)(\.gz)?$/i, "NEWLINE_DELIMITED_JSON"],
  [/\.(parquet|parq|pq)$/i, "PARQUET"],
  [/\.avro$/i, "AVRO"],
];

export function defaultSettings(dataset: string, files: readonly { name: string }[]): Settings {
  return {
    dataset: dataset || "uploads",
    table: tableNameFor(files[0]?.name ?? ""),
    writeDisposition: "WRITE_EMPTY",
    header: "NAME",
    delimiter: "",
    encoding: "",
    nullMarker: "",
    decimalSeparator: "",
    dateOrder: "",
    partitionBy: "",
  };
}

/** A name that needs no quotes. */
export function tableNameFor(fileName: string): string {
  return fileName
    .replace(/\.\w+(\.gz)?$/i, "")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/\W+/g, "_")
    .replace(/^_+|_+$/g, "")
    .replace(/^\d/, "t_$&")
    .toLowerCase();
}

/** A job's `configuration.load`, which reads files as `freshet load` does. */
export function loadConfiguration(
  project: string,
  settings: Settings,
  files: readonly { name: string; size: number }[],
): object {
  const formats = new Set(
    files.map(({ name }) => FORMATS.find(([ending]) => ending.test(name))?.[1] ?? "CSV"),
  );
  if (formats.size > 1) {
    throw new Error("A load has one format, and these files have several. Upload them apart.");
  }
  return {
    destinationTable: {
      projectId: project,
      datasetId: settings.dataset.trim(),
      tableId: settings.table.trim(),
    },
    sourceFormat: [...formats][0],
    autodetect: true,
    writeDisposition: settings.writeDisposition,
    sourceColumnMatch: settings.header,
    fieldDelimiter: settings.delimiter || undefined,
    encoding: settings.encoding.trim() || undefined,
    nullMarker: settings.nullMarker || undefined,
    useAvroLogicalTypes: true,
    parquetOptions: {
      enableListInference: true,
      enumAsString: true,
      mapTargetType: "ARRAY_OF_STRUCT",
    },
    freshet: {
      files: files.map(({ name, size }) => ({ name, bytes: size })),
      partitionBy: settings.partitionBy.trim() || undefined,
      decimalSeparator: settings.decimalSeparator || undefined,
      dateOrder: settings.dateOrder || undefined,
    },
  };
}
