/// Finds the row groups that a scan must read, from their statistics, and counts what they cost.
@NullMarked
package dev.freshet.sql.planning.pruning;

import org.jspecify.annotations.NullMarked;
