/// Turns subqueries into joins, so that none is run once a row.
@NullMarked
package dev.freshet.sql.planning.subquery;

import org.jspecify.annotations.NullMarked;
