package dev.freshet.sql.syntax;

import dev.freshet.storage.error.Position;
import java.util.List;

/// A dotted name. Dots separate parts inside backticks too, as in `` `shop.orders` ``.
public record Path(Position position, List<String> parts) {
  /// The qualifier of temporary tables.
  public static final String TEMPORARY = "_SESSION";

  public Path {
    parts = List.copyOf(parts);
  }

  public boolean isTemporary() {
    return parts.size() > 1 && parts.getFirst().equalsIgnoreCase(TEMPORARY);
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
