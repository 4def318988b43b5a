package dev.freshet.engine.function;

import dev.freshet.storage.type.Type;
import org.jspecify.annotations.Nullable;

/// A parameter that a call may give as `name => value`, or leave out. It is no part of a
/// [Signature]: a kernel always gets a function's optional parameters last, in their declared
/// order.
///
/// @param position where a call may also give it with no name, or [#NAMED_ONLY]
/// @param fallback its boxed value when it is left out
public record OptionalParameter(String name, int position, Type type, @Nullable Object fallback) {
  public static final int NAMED_ONLY = Integer.MAX_VALUE;
}
