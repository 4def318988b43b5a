/// Guesses at how many rows and values a plan's nodes give. No answer depends on them.
@NullMarked
package dev.freshet.sql.planning.estimate;

import org.jspecify.annotations.NullMarked;
