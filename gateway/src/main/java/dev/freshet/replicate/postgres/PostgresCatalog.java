package dev.freshet.replicate.postgres;

import static java.util.stream.Collectors.joining;

import dev.freshet.replicate.source.Jdbc;
import dev.freshet.replicate.source.SourceColumn;
import dev.freshet.replicate.source.SourceTable;
import dev.freshet.replicate.source.SourceTable.Logged;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Describes a database's tables. A partitioned table is one table.
final class PostgresCatalog {
  /// A deferrable key is no key here: it lets two rows share a value within a statement.
  private static final String TABLES =
      """
      SELECT c.oid, n.nspname, c.relname, c.relfilenode, c.relreplident,
        (SELECT array_to_string((i.indkey::int2[])[0:i.indnkeyatts - 1], ' ') FROM pg_index i
         WHERE i.indrelid = c.oid AND i.indimmediate
           AND CASE c.relreplident WHEN 'i' THEN i.indisreplident ELSE i.indisprimary END),
        leaves.files, leaves.identities
      FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace,
        LATERAL (SELECT string_agg(l.relfilenode::text, ' ' ORDER BY l.oid) AS files,
                   string_agg(DISTINCT l.relreplident::text, '') AS identities
                 FROM pg_partition_tree(c.oid) t JOIN pg_class l ON l.oid = t.relid
                 WHERE c.relkind = 'p' AND t.isleaf) leaves
      WHERE c.relkind IN ('r', 'p') AND NOT c.relispartition AND c.relpersistence = 'p'
        AND n.nspname <> 'information_schema' AND n.nspname !~ '^pg_'
        AND NOT EXISTS (SELECT FROM pg_depend d
                        WHERE d.classid = 'pg_class'::regclass AND d.objid = c.oid AND d.deptype = 'e')
      ORDER BY 2, 3\
      """;

  /// It follows domains, and one array, down to a base type. The log has no generated columns.
  private static final String COLUMNS =
      """
      WITH RECURSIVE typed AS (
        SELECT a.attrelid, a.attnum, a.attname, format_type(a.atttypid, a.atttypmod) AS declared,
          a.atthasdef OR a.atthasmissing OR a.attnotnull OR c.relkind = 'p' AS filled,
          a.atttypid AS type, a.atttypmod AS modifier, false AS is_array, 0 AS depth
        FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid
        WHERE a.attrelid = ANY (?::oid[]) AND a.attnum > 0 AND NOT a.attisdropped AND a.attgenerated = ''
        UNION ALL
        SELECT attrelid, attnum, attname, declared, filled,
          CASE t.typtype WHEN 'd' THEN t.typbasetype ELSE t.typelem END,
          CASE t.typtype WHEN 'd' THEN greatest(t.typtypmod, modifier) ELSE modifier END,
          is_array OR t.typtype <> 'd', depth + 1
        FROM typed JOIN pg_type t ON t.oid = typed.type
        WHERE t.typtype = 'd' OR (NOT is_array AND t.typcategory = 'A' AND t.typname ~ '^_'))
      SELECT DISTINCT ON (attrelid, attnum) attrelid, attnum, attname, declared, filled::int,
        CASE WHEN t.typnamespace = 'pg_catalog'::regnamespace THEN t.typname END, modifier, is_array::int
      FROM typed JOIN pg_type t ON t.oid = typed.type ORDER BY attrelid, attnum, depth DESC\
      """;

  private PostgresCatalog() {}

  static List<SourceTable> tables(Connection connection) throws SQLException {
    List<List<String>> tables = Jdbc.rows(connection, TABLES);
    String ids = tables.stream().map(List::getFirst).collect(joining(",", "{", "}"));
    Map<String, List<SourceColumn>> columns = new HashMap<>();
    for (List<String> row : Jdbc.rows(connection, COLUMNS, ids)) {
      String base = row.get(5);
      boolean isArray = row.get(7).equals("1");
      columns
          .computeIfAbsent(row.getFirst(), _ -> new ArrayList<>())
          .add(
              new SourceColumn(
                  row.get(2),
                  Integer.parseInt(row.get(1)),
                  base.equals("money") && !isArray ? base : row.get(3),
                  PostgresTypes.typeOf(base, Integer.parseInt(row.get(6)), isArray),
                  row.get(4).equals("1")));
    }
    return tables.stream()
        .map(row -> table(row, columns.getOrDefault(row.getFirst(), List.of())))
        .toList();
  }

  private static SourceTable table(List<String> row, List<SourceColumn> columns) {
    List<String> key = words(row.get(5)).stream().map(id -> nameOf(columns, id)).toList();
    String identities = row.get(4) + row.get(7);
    Logged logged =
        identities.matches("f+")
            ? Logged.ROW
            : key.isEmpty() || identities.contains("n") ? Logged.NOTHING : Logged.KEY;
    return new SourceTable(
        row.get(1), row.get(2), columns, key, row.get(0), row.get(3), words(row.get(6)), logged);
  }

  private static String nameOf(List<SourceColumn> columns, String id) {
    return columns.stream()
        .filter(column -> column.id() == Integer.parseInt(id))
        .map(SourceColumn::name)
        .findAny()
        .orElse("Column " + id);
  }

  private static List<String> words(String text) {
    return text.isEmpty() ? List.of() : List.of(text.split(" ", -1));
  }
}
