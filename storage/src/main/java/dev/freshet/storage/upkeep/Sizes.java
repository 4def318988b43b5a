package dev.freshet.storage.upkeep;

/// The sizes that compaction works with. A *weight* is a number of rows, or of [#ROW_BYTES] in the
/// store if that is more.
///
/// @param step the most weight that one commit moves
/// @param fullPiece from this weight on, a piece is not worth merging with others
/// @param lowestTier all lighter files, or pieces, are of one tier
/// @param leastDead fewer deleted rows than this are not worth a step
record Sizes(long step, long fullPiece, long lowestTier, long leastDead) {
  static final int ROW_BYTES = 64;

  /// How many of one tier are merged, and so how much larger each tier is than the one before.
  static final int FAN_IN = 8;

  /// For a step that takes about an eighth of the heap at most.
  static Sizes forHeap(long bytes) {
    return new Sizes(
        Math.clamp(bytes / 32 / ROW_BYTES, 1 << 16, 1 << 20), 1 << 15, 1 << 12, 1 << 10);
  }

  long bufferBytes() {
    return Math.max(step * ROW_BYTES, 1 << 20);
  }

  /// Lighter files are merged whole.
  long fullFile() {
    return step / 4;
  }

  int tier(long weight) {
    int tier = 0;
    for (long limit = lowestTier; weight >= limit; limit *= FAN_IN) {
      tier++;
    }
    return tier;
  }
}
