/// What planning can tell from a condition: its equalities, what it does with NULLs, and which of
/// its parts may be evaluated earlier.
@NullMarked
package dev.freshet.sql.planning.condition;

import org.jspecify.annotations.NullMarked;
