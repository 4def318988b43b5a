/// Window functions: their declarations, and their values over rows that are already sorted.
@NullMarked
package dev.freshet.engine.window;

import org.jspecify.annotations.NullMarked;
