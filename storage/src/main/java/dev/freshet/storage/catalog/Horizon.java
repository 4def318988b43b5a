package dev.freshet.storage.catalog;

import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// What a clean-up has declared that it may delete. It is committed first, so that no later commit
/// comes to depend on such a file.
///
/// @param version files that only earlier versions use may be gone
/// @param begunMillis files begun earlier, and never committed, may be gone
/// @param restored the keys of files that were brought back from the past, each with the version
///   that did so, for as long as that is beyond the horizon
record Horizon(long version, long begunMillis, Map<String, Long> restored) {
  static final Horizon NONE = new Horizon(0, 0, Map.of());

  Horizon {
    restored = Map.copyOf(restored);
  }

  Horizon advancedTo(long newVersion, long newBegunMillis) {
    Map<String, Long> ahead = new HashMap<>(restored);
    ahead.values().removeIf(at -> at <= newVersion);
    return new Horizon(Math.max(version, newVersion), Math.max(begunMillis, newBegunMillis), ahead);
  }

  Horizon restoring(List<String> keys, long at) {
    Map<String, Long> all = new HashMap<>(restored);
    keys.forEach(key -> all.put(key, at));
    return new Horizon(version, begunMillis, all);
  }
}
