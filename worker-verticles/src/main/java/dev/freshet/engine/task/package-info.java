/// The node's compute threads, which queries share in short turns.
@NullMarked
package dev.freshet.engine.task;

import org.jspecify.annotations.NullMarked;
