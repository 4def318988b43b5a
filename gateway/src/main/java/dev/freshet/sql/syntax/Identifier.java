package dev.freshet.sql.syntax;

import dev.freshet.storage.error.Position;
import org.jspecify.annotations.Nullable;

/// A name as it was written, without its backticks.
public record Identifier(Position position, String text) {
  /// Whether this is the same name as `other`, which ignores case.
  public boolean is(@Nullable String other) {
    return text.equalsIgnoreCase(other);
  }

  @Override
  public String toString() {
    return text;
  }
}
