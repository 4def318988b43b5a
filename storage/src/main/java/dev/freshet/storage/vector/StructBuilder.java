package dev.freshet.storage.vector;

import dev.freshet.storage.type.StructType;
import java.util.List;

/// Builds a [StructVector].
final class StructBuilder extends VectorBuilder {
  private final StructType type;
  private final List<VectorBuilder> fields;

  StructBuilder(StructType type) {
    this.type = type;
    this.fields = type.fields().stream().map(field -> VectorBuilder.of(field.type())).toList();
  }

  @Override
  public StructVector build() {
    return new StructVector(
        type, size(), fields.stream().map(VectorBuilder::build).toList(), nulls());
  }

  @Override
  void resize(int rows) {} // The fields grow by themselves.

  @Override
  void appendValue(Object value) {
    addRows(1);
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).append(((List<?>) value).get(i));
    }
  }

  @Override
  void writeRows(int first, FlatVector source, int[] rows, int count) {
    for (int i = 0; i < fields.size(); i++) {
      fields.get(i).appendRows(((StructVector) source).fields().get(i), rows, count);
    }
  }

  @Override
  void writeFiller(int row) {
    fields.forEach(VectorBuilder::appendNull);
  }
}
