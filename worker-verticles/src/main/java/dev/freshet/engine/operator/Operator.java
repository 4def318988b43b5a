package dev.freshet.engine.operator;

import dev.freshet.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/// One step of one lane. It never blocks, does a bounded amount of work a call, and charges what it
/// keeps.
///
/// A batch is on loan in both directions: an input stays valid until [#poll] next gives nothing,
/// and an output until the next call of [#poll].
interface Operator extends AutoCloseable {
  /// Takes a batch that has rows. Called only after [#poll] has given nothing.
  void accept(Batch batch);

  /// The next output, or nothing until more input comes. An empty batch means "call again".
  @Nullable Batch poll();

  /// Says that no more input will come.
  default void finish() {}

  /// Asks for what can be given now to be given, and not held back to be reduced further.
  default void flush() {}

  /// Whether it can do nothing until other lanes have caught up. The last of them wakes this one.
  default boolean isWaiting() {
    return false;
  }

  /// Whether more input could change nothing.
  default boolean isSatisfied() {
    return false;
  }

  @Override
  default void close() {}
}
