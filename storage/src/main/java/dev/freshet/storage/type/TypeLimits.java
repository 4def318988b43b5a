package dev.freshet.storage.type;

import dev.freshet.storage.error.FreshetException;

/// Bounds on a type, which a short query can double or deepen at each step.
public final class TypeLimits {
  /// Twice a table's columns, so that a query can add to the widest, or make a STRUCT of its row.
  public static final int MAX_FIELDS = 20_000;

  private static final int MAX_DEPTH = 100;

  private TypeLimits() {}

  public static void check(Type type) {
    count(type, 0, 0);
  }

  private static int count(Type type, int depth, int fieldsBefore) {
    int fields = fieldsBefore;
    if (type instanceof ArrayType(Type element)) {
      return count(element, depth, fields);
    }
    if (type instanceof StructType struct) {
      fields += struct.fields().size();
      if (fields > MAX_FIELDS) {
        throw FreshetException.resourcesExceeded(
            "a STRUCT has more than " + MAX_FIELDS + " fields, with those nested in it");
      }
      if (depth == MAX_DEPTH) {
        throw FreshetException.resourcesExceeded(
            "STRUCTs are nested more than " + MAX_DEPTH + " deep");
      }
      for (StructType.Field field : struct.fields()) {
        fields = count(field.type(), depth + 1, fields);
      }
    }
    return fields;
  }
}
