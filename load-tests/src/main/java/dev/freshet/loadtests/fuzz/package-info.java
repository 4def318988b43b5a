/// Seeded random queries, each written as GoogleSQL and as DuckDB's SQL, and their comparison.
///
/// Every query has one right answer and no right error. Each expression carries a bound on its
/// size, so nothing overflows; each relation carries a bound on its rows, so nothing runs away.
@NullMarked
package dev.freshet.loadtests.fuzz;

import org.jspecify.annotations.NullMarked;
