package dev.freshet.storage.table;

import dev.freshet.storage.type.Type;

/// A stored column. Segments know it by its id, which outlasts a change of name.
public record TableColumn(int id, Field field) {
  public String name() {
    return field.name();
  }

  public Type type() {
    return field.type();
  }
}
