/// Turns a logical plan into stages: decorrelation, rewrites, join order, exchanges and pruning.
@NullMarked
package dev.freshet.sql.planning;

import org.jspecify.annotations.NullMarked;
