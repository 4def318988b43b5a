package dev.freshet.storage.catalog;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Positions;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// The log names the file of a mask by its index in the table, since a key is longer than most
/// masks.
final class Masks {
  private Masks() {}

  /// Leaves out empty masks, and those of other files.
  static Map<Integer, Positions> byIndex(List<DataFile> files, Map<DataFile, Positions> masks) {
    Map<Integer, Positions> indexed = new HashMap<>();
    for (int index = 0; index < files.size(); index++) {
      Positions mask = masks.get(files.get(index));
      if (mask != null && !mask.isEmpty()) {
        indexed.put(index, mask);
      }
    }
    return indexed;
  }

  static Map<DataFile, Positions> byFile(List<DataFile> files, Map<Integer, Positions> indexed) {
    Map<DataFile, Positions> masks = HashMap.newHashMap(indexed.size());
    indexed.forEach((index, mask) -> masks.put(files.get(index), mask));
    return masks;
  }
}
