package dev.freshet.loadtests.fuzz;

import java.util.List;

/// A typed expression.
///
/// @param bound no number in its value is further from zero. A FLOAT64 with a finite bound is a
///   multiple of a quarter, so its sum is the same in any order.
record Term(Sql sql, Kind kind, double bound) {
  /// The bound of a value that is extreme or inexact, and so takes no part in arithmetic.
  static final double UNBOUNDED = Double.POSITIVE_INFINITY;

  /// Up to this bound, INT64, NUMERIC and FLOAT64 are all exact.
  static final double SAFE = 1e15;

  static Term condition(Sql sql) {
    return new Term(sql, Kind.BOOL, 0);
  }

  static Sql list(List<Term> terms) {
    return Sql.join(", ", terms.stream().map(Term::sql).toList());
  }

  /// The same value, written another way.
  Term as(Sql other) {
    return new Term(other, kind, bound);
  }
}
