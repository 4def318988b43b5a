const words = (text: string) => text.trim().split(/\s+/);

/** The words that GoogleSQL takes as names only in backticks. */
export const RESERVED = words(`
  all and any array as asc assert_rows_modified at between by case cast collate contains create
  cross cube current default define desc distinct else end enum escape except exclude exists extract
  false fetch following for from full group grouping groups hash having if ignore in inner intersect
  interval into is join lateral left like limit lookup merge natural new no not null nulls of on or
  order outer over partition preceding proto qualify range recursive respect right rollup rows select
  set some struct tablesample then to treat true unbounded union unnest using when where window with
  within`);

const COMMENT_OR_QUOTED =
  /--.*|#.*|\/\*[^]*?(?:\*\/|$)|('''|""")(?:\\[^]|[^\\])*?(?:\1|$)|(['"`])(?:\\.|[^\\\n])*?(?:\2|(?=\n)|$)/g;

/** A name as SQL, which stays one name whatever it holds. */
export function identifier(name: string): string {
  return /^[A-Za-z_]\w*$/.test(name) && !RESERVED.includes(name.toLowerCase())
    ? name
    : `\`${name.replace(/[`\\]/g, "\\$&").replace(/\n/g, "\\n")}\``;
}

export function tablePath({ dataset, table }: { dataset: string; table: string }): string {
  return `${identifier(dataset)}.${identifier(table)}`;
}

/** The text with a space for each comment and string. Quoted names stay. */
export function withoutLiterals(sql: string): string {
  return sql.replace(COMMENT_OR_QUOTED, (found) => (found.startsWith("`") ? found : " "));
}

/** The `@name` parameters, in lower case since the server ignores case. */
export function parameterNames(sql: string): string[] {
  const found = sql.replace(COMMENT_OR_QUOTED, " ").matchAll(/(?<!@)@([A-Za-z_]\w*)/g);
  return [...new Set([...found].map(([, name = ""]) => name.toLowerCase()))];
}

/** A part of the text, padded so that the server's positions hold for the whole. */
export function inPlace(sql: string, from: number, to: number): string {
  const lines = sql.slice(0, from).split("\n");
  const indent = [...(lines.at(-1) ?? "")].length;
  return "\n".repeat(lines.length - 1) + " ".repeat(indent) + sql.slice(from, to);
}
