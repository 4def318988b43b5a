/// Chooses the order of joins, and the side of each that builds, by their estimated cost.
@NullMarked
package dev.freshet.sql.planning.join;

import org.jspecify.annotations.NullMarked;
