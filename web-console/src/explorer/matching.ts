import type { Dataset } from "../server/catalog";

/** The datasets whose names have `search` in them, and of the others, such tables and columns. */
export function matching(datasets: readonly Dataset[], search: string): Dataset[] {
  const has = (name: string) => name.toLowerCase().includes(search.trim().toLowerCase());
  return datasets.flatMap((dataset) => {
    if (has(dataset.name)) {
      return [dataset];
    }
    const tables = dataset.tables.filter(
      ({ table, columns }) => has(`${dataset.name}.${table}`) || columns.some((it) => has(it.name)),
    );
    return tables.length > 0 ? [{ ...dataset, tables }] : [];
  });
}
