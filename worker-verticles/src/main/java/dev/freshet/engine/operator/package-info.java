/// The steps of a stage as small state machines over batches, and the readers of its splits.
@NullMarked
package dev.freshet.engine.operator;

import org.jspecify.annotations.NullMarked;
