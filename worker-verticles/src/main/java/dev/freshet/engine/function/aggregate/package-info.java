/// The aggregate functions: their declarations, and the accumulators that hold their state.
@NullMarked
package dev.freshet.engine.function.aggregate;

import org.jspecify.annotations.NullMarked;
