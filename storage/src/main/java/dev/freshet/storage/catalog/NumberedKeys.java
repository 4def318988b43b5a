package dev.freshet.storage.catalog;

import dev.freshet.storage.blob.BlobStore;
import java.util.List;
import java.util.regex.Pattern;

/// The keys under one prefix that are named by a version, padded so that they sort as numbers.
record NumberedKeys(BlobStore store, String prefix) {
  private static final int DIGITS = 19;
  private static final Pattern NUMBER = Pattern.compile("[0-9]{" + DIGITS + "}");

  String of(long version) {
    String digits = Long.toString(version);
    return prefix + "0".repeat(DIGITS - digits.length()) + digits;
  }

  /// The versions that are in the store, ascending.
  List<Long> list() {
    return store.list(prefix).stream()
        .map(key -> key.substring(prefix.length()))
        .filter(NUMBER.asMatchPredicate())
        .map(Long::valueOf)
        .toList();
  }

  /// The highest version in the store, or zero.
  long last() {
    List<Long> all = list();
    return all.isEmpty() ? 0 : all.getLast();
  }
}
