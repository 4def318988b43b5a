import { identifier, withoutLiterals } from "../common/sqlText";
import type { Catalog, Table } from "../server/catalog";

export interface Suggestion {
  label: string;
  type: "namespace" | "class" | "property" | "function";
  detail?: string;
  info?: string;
  apply?: string;
  boost?: number;
}

export interface Scope {
  catalog: Catalog;
  /** The default dataset. */
  dataset: string;
}

const PATH = "(?:`[^`]*`|[\\p{L}\\p{N}_.-])+";
const TABLE_USE = new RegExp(
  `(?:\\b(?:FROM|JOIN|INTO|UPDATE|MERGE|USING|TABLE)\\s+|,\\s*)(?=(${PATH})(?:\\s+(?:AS\\s+)?(\\w+))?)`,
  "giu",
);
const TABLE_EXPECTED = /\b(?:FROM|JOIN|INTO|UPDATE|MERGE|TABLE)\s+$/i;

/** What may come after `before`, which is the start of `sql` up to the word being typed. */
export function suggestions(scope: Scope, sql: string, before: string): Suggestion[] {
  const { catalog } = scope;
  const used = tablesUsed(scope, sql);
  const qualifier = /(\w+|`[^`]*`)\.$/.exec(before)?.[1]?.replaceAll("`", "");
  if (qualifier !== undefined) {
    const table = used.get(qualifier.toLowerCase());
    const tables = catalog.datasets.find(({ name }) => name === qualifier)?.tables ?? [];
    return table ? columnsOf(table) : tables.map(tableSuggestion);
  }
  if (TABLE_EXPECTED.test(before)) {
    return catalog.datasets.flatMap(({ name, tables }): Suggestion[] => [
      { label: name, type: "namespace", detail: "dataset", apply: identifier(name) },
      ...tables.map((table) => {
        const own = tableSuggestion(table);
        return name === scope.dataset
          ? { ...own, boost: 1 }
          : { ...own, label: `${name}.${own.label}`, apply: `${identifier(name)}.${own.apply}` };
      }),
    ]);
  }
  const functions = catalog.functions.map(({ name, usage, summary }): Suggestion => {
    const detail = usage.slice(name.length);
    return { label: name, type: "function", detail, info: summary.replaceAll("`", "") };
  });
  return [...[...new Set(used.values())].flatMap(columnsOf), ...functions];
}

/** The tables that the text names, by their names and their aliases in lower case. */
function tablesUsed({ catalog, dataset }: Scope, sql: string): Map<string, Table> {
  const used = new Map<string, Table>();
  for (const [, path = "", alias] of withoutLiterals(sql).matchAll(TABLE_USE)) {
    const [name, datasetName = dataset] = path.replaceAll("`", "").split(".").reverse();
    const tables = catalog.datasets.find((it) => it.name === datasetName)?.tables;
    const table = tables?.find((it) => it.table === name);
    if (table) {
      used.set(table.table.toLowerCase(), table).set((alias ?? table.table).toLowerCase(), table);
    }
  }
  return used;
}

function tableSuggestion({ table, isView }: Table): Suggestion {
  return {
    label: table,
    type: "class",
    detail: isView ? "view" : "table",
    apply: identifier(table),
  };
}

function columnsOf({ columns }: Table): Suggestion[] {
  return columns.map(({ name, type }) => {
    return { label: name, type: "property", detail: type, apply: identifier(name), boost: 2 };
  });
}
