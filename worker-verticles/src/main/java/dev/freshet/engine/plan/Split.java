package dev.freshet.engine.plan;

import dev.freshet.storage.segment.SegmentSplit;

/// A piece of a source that one lane reads whole.
public sealed interface Split {
  /// For a [Source.Scan].
  record OfSegment(SegmentSplit split) implements Split {}
}
