package dev.freshet.loadtests.fuzz;

import java.util.List;

/// A table, a query or a FROM clause.
///
/// @param rows about the most it can have
record Relation(Sql sql, List<Term> columns, long rows) {
  /// This table or parenthesized query under an alias, with its columns qualified.
  Relation aliased(Sql alias) {
    return new Relation(
        Sql.of("$0 AS $1", sql, alias),
        columns.stream().map(column -> column.as(Sql.of("$0.$1", alias, column.sql()))).toList(),
        rows);
  }

  Relation parenthesized() {
    return new Relation(Sql.of("($0)", sql), columns, rows);
  }

  /// A stored table's unique column.
  Term id() {
    return columns.getFirst();
  }
}
