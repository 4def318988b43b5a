/// Evaluates expressions a batch at a time. An expression fails only for a row that needs it.
@NullMarked
package dev.freshet.engine.expression;

import org.jspecify.annotations.NullMarked;
