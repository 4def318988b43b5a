import { get } from "./rest";
import { lookUp } from "./socket";

export interface TableName {
  dataset: string;
  table: string;
}

export interface Table extends TableName {
  isView: boolean;
  columns: { name: string; type: string }[];
}

export interface Dataset {
  name: string;
  tables: Table[];
}

export interface SqlFunction {
  name: string;
  usage: string;
  summary: string;
}

/** The names that one project offers to the explorer and the editor. */
export interface Catalog {
  projects: readonly string[];
  datasets: readonly Dataset[];
  functions: readonly SqlFunction[];
}

export const NO_CATALOG: Catalog = { projects: [], datasets: [], functions: [] };

type ColumnRow = [dataset: string, table: string, kind: string, name: string, type: string];

const DATASETS = "SELECT schema_name FROM region-us.INFORMATION_SCHEMA.SCHEMATA ORDER BY 1";
const COLUMNS = `SELECT table_schema, table_name, table_type, column_name, data_type
FROM region-us.INFORMATION_SCHEMA.COLUMNS
JOIN region-us.INFORMATION_SCHEMA.TABLES USING (table_schema, table_name)
ORDER BY table_schema, table_name, ordinal_position`;

export async function loadCatalog(project: string): Promise<Catalog> {
  const [names, columns, { functions }, { projects = [] }] = await Promise.all([
    lookUp<[string]>({ project, sql: DATASETS }),
    lookUp<ColumnRow>({ project, sql: COLUMNS }),
    get<{ functions: SqlFunction[] }>("v1/functions"),
    get<{ projects?: { id: string }[] }>("bigquery/v2/projects"),
  ]);
  const datasets = new Map(names.map(([name]) => [name, { name, tables: [] as Table[] }]));
  for (const [dataset, table, kind, name, type] of columns) {
    const tables = datasets.get(dataset)?.tables;
    if (tables?.at(-1)?.table !== table) {
      tables?.push({ dataset, table, isView: kind === "VIEW", columns: [] });
    }
    tables?.at(-1)?.columns.push({ name, type });
  }
  return { projects: projects.map(({ id }) => id), datasets: [...datasets.values()], functions };
}
