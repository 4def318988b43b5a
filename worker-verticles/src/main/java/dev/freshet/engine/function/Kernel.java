package dev.freshet.engine.function;

import dev.freshet.storage.vector.FlatVector;

/// A function's computation over a batch. Each thread has its own, so it may keep state.
@FunctionalInterface
public interface Kernel {
  /// Returns a value for every row of the call.
  ///
  /// A kernel never throws for a value: it reports the row with [Invocation#fail] and goes on,
  /// because only its caller knows whether that row is live. Unless the function sees NULLs, the
  /// caller also makes the result NULL for [Invocation#nulls] and ignores failures there, so a
  /// cheap kernel need not look at them.
  FlatVector apply(Invocation call);

  /// Whether the kernel took all that it needs of this literal from its [CallSite]. If so, the
  /// caller need not repeat the literal for each row, and may pass it as a one-row vector.
  default boolean hasPrepared(int argument) {
    return false;
  }
}
