package dev.freshet.sql.syntax;

import dev.freshet.storage.error.Position;
import java.util.List;

/// A dotted name. Dots separate parts inside backticks too, as in `` `shop.orders` ``.
public record Path(Position position, List<String> parts) {
  public Path {
    parts = List.copyOf(parts);
  }

  @Override
  public String toString() {
    return String.join(".", parts);
  }
}
