/// The dataset that a stream writes to: its tables, its position, and its dead letters.
@NullMarked
package dev.freshet.replicate.sink;

import org.jspecify.annotations.NullMarked;
