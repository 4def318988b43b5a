package dev.freshet.storage.type;

import java.util.List;
import java.util.stream.Collectors;

/// A tuple of values.
public record StructType(List<Field> fields) implements Type {
  public StructType {
    fields = List.copyOf(fields);
  }

  /// One part of a struct. An anonymous field has the empty name.
  public record Field(String name, Type type) {
    @Override
    public String toString() {
      return name.isEmpty() ? type.toString() : name + " " + type;
    }
  }

  public static StructType anonymous(List<? extends Type> types) {
    return new StructType(types.stream().map(type -> new Field("", type)).toList());
  }

  @Override
  public String toString() {
    return fields.stream().map(Field::toString).collect(Collectors.joining(", ", "STRUCT<", ">"));
  }
}
