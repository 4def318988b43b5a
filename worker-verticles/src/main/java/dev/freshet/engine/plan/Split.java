package dev.freshet.engine.plan;

import dev.freshet.storage.format.CsvPart;
import dev.freshet.storage.segment.SegmentSplit;

/// A piece of a source that one lane reads whole.
public sealed interface Split {
  /// For a [Source.Scan].
  record OfSegment(SegmentSplit split) implements Split {}

  /// For a [Source.Csv].
  record OfCsv(CsvPart part) implements Split {}
}
