package dev.freshet.loadtests.fuzz;

import java.util.List;
import java.util.stream.Stream;

/// What an expression may name.
///
/// @param outer the columns of enclosing queries
/// @param rows about how many times the expression is evaluated
/// @param nesting how many more levels of query may start here
record Scope(List<Term> columns, List<Term> outer, long rows, int nesting) {
  /// The most rows that a join or a correlated subquery may pair up without a key.
  static final long MAX_PAIRS = 100_000;

  /// What encloses a query that names nothing outside itself.
  static Scope uncorrelated(int nesting) {
    return new Scope(List.of(), List.of(), 1, nesting);
  }

  /// The scope of a query over `source` that starts in this one.
  Scope enter(Relation source) {
    return new Scope(source.columns(), visible(), rows * Math.max(1, source.rows()), nesting - 1);
  }

  /// Only this query's own columns, and no subqueries.
  Scope local() {
    return new Scope(columns, List.of(), rows, 0);
  }

  List<Term> visible() {
    return Stream.concat(columns.stream(), outer.stream()).toList();
  }
}
