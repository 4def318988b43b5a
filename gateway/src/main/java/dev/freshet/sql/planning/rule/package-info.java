/// Rewrites that need no statistics, one a class, and the loop that applies them.
///
/// A rule keeps every column that its node gave, and may give more: columns are named by id.
@NullMarked
package dev.freshet.sql.planning.rule;

import org.jspecify.annotations.NullMarked;
