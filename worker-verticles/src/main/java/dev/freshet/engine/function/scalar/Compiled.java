package dev.freshet.engine.function.scalar;

import dev.freshet.storage.vector.BytesVector;
import java.util.Arrays;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// What a text argument compiles to, such as a pattern, kept for as long as the text is the same.
final class Compiled<T> {
  private final int argument;
  private final Function<String, T> compiler;
  private byte[] source = {};
  private @Nullable T compiled;

  Compiled(int argument, Function<String, T> compiler) {
    this.argument = argument;
    this.compiler = compiler;
  }

  /// Throws what the compiler throws.
  T at(Row row) {
    BytesVector texts = row.call().bytes(argument);
    int from = texts.starts()[row.index()];
    int to = texts.ends()[row.index()];
    if (compiled == null || !Arrays.equals(source, 0, source.length, texts.data(), from, to)) {
      compiled = compiler.apply(row.text(argument));
      source = row.bytes(argument);
    }
    return compiled;
  }
}
