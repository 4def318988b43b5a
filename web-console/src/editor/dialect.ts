import { SQLDialect } from "@codemirror/lang-sql";

const words = (text: string) => text.trim().split(/\s+/).join(" ");

/** GoogleSQL's words and quoting, for highlighting only: the server judges what is valid. */
export const googleSql = SQLDialect.define({
  keywords: words(`
    add all alter analyze and any as asc at between by case cast cluster create cross cube current
    default delete desc distinct drop else end enforced escape except exists explain extract first
    following for from full group grouping having if ignore in inner insert intersect interval into
    is join key last left like limit matched merge not nulls offset on optimize options or order
    ordinal outer over partition preceding primary qualify range recursive replace respect right
    rollup rows safe_cast schema select set some table then to truncate unbounded union unnest update
    using values view when where window with`),
  types: words(`
    array bigdecimal bigint bignumeric bool boolean bytes date datetime decimal float64 geography
    int int64 integer json numeric string struct time timestamp`),
  backslashEscapes: true,
  doubleQuotedStrings: true,
  hashComments: true,
  identifierQuotes: "`",
  specialVar: "@?",
});
