package dev.freshet.server.api.grpc.rows;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.ValueText;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/// Matches a writer's fields to a table's, by name in any letter case.
final class Targets {
  private Targets() {}

  /// For each name, the index of its field.
  static int[] match(List<String> names, List<Field> fields, String prefix) {
    Map<String, Integer> indexes = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    fields.forEach(field -> indexes.put(field.name(), indexes.size()));
    int[] matched = new int[names.size()];
    var taken = new BitSet();
    for (int i = 0; i < matched.length; i++) {
      Integer index = indexes.get(names.get(i));
      if (index == null) {
        throw new ExtraFields(prefix + ValueText.excerpt(names.get(i)));
      }
      if (taken.get(index)) {
        throw FreshetException.invalid(
            "The writer's schema has field " + prefix + names.get(i) + " twice");
      }
      taken.set(index);
      matched[i] = index;
    }
    return matched;
  }

  static FreshetException mismatch(String path, Object given, Type wanted) {
    return FreshetException.invalid(
        "Field %s is %s in the writer's schema, which cannot be written as %s"
            .formatted(path, given, wanted));
  }
}
