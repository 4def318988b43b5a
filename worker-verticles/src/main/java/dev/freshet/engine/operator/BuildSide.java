package dev.freshet.engine.operator;

import dev.freshet.engine.hash.KeyFilter;
import java.util.Optional;

/// What the lanes of one node share for a join. It frees itself once they all have left it.
public sealed interface BuildSide extends AutoCloseable permits ResidentBuild, SpilledBuild {
  /// A filter for the join's key number `key`, if the build side is in memory.
  Optional<KeyFilter> filter(int key);

  /// Whether it is on disk.
  boolean isSpilled();

  /// Whether it is known that no two of its rows share a key.
  boolean isUnique();

  /// Frees it for lanes that never came. No lane may be at work on it.
  @Override
  void close();
}
