import type { Draft } from "../query/tabs";

interface TableReference {
  datasetId: string;
  tableId: string;
}

interface QueryParameter {
  name?: string;
  parameterType: { type: string };
  parameterValue?: { value?: string | null };
}

/** What the console reads of BigQuery's job resource. */
export interface Job {
  jobReference: { jobId: string };
  user_email: string;
  status: { state: string; errorResult?: { reason: string; message: string } };
  configuration: {
    jobType?: string;
    query?: {
      query?: string;
      defaultDataset?: { datasetId: string };
      queryParameters?: QueryParameter[];
    };
    load?: { destinationTable?: TableReference };
    copy?: { destinationTable?: TableReference };
    extract?: { sourceTable?: TableReference };
  };
  statistics: {
    creationTime: string;
    endTime?: string;
    query?: { totalBytesProcessed?: string };
    load?: { outputRows?: string; freshetNotes?: string[] };
  };
}

export function outcome({ status }: Job): { label: string; tone: string } {
  if (status.state !== "DONE") {
    return { label: "Running", tone: "live" };
  }
  if (!status.errorResult) {
    return { label: "Done", tone: "sure" };
  }
  return status.errorResult.reason === "stopped"
    ? { label: "Stopped", tone: "neutral" }
    : { label: "Failed", tone: "bad" };
}

/** A query's text, or what another kind of job did. */
export function summary({ configuration: { query, load, copy, extract } }: Job): string {
  const table = load?.destinationTable ?? copy?.destinationTable ?? extract?.sourceTable;
  const verb = load ? "Load into" : copy ? "Copy to" : "Export";
  return query?.query?.trim() ?? `${verb} ${table?.datasetId}.${table?.tableId}`;
}

export function draftOf({ configuration: { query } }: Job): Partial<Draft> | undefined {
  const parameters = (query?.queryParameters ?? []).map(
    ({ name = "", parameterType: { type }, parameterValue }) =>
      [name.toLowerCase(), { type, text: parameterValue?.value ?? "" }] as const,
  );
  return (
    query && {
      sql: query.query?.trim() ?? "",
      dataset: query.defaultDataset?.datasetId ?? "",
      parameters: Object.fromEntries(parameters),
    }
  );
}
