package dev.freshet.engine.plan;

import dev.freshet.storage.format.CsvPart;
import dev.freshet.storage.format.FilePart;
import dev.freshet.storage.segment.SegmentSplit;

/// A piece of a source that one lane reads whole.
public sealed interface Split {
  /// The same for the same bytes of the store in every query, so that they go to the same node.
  long placementKey();

  /// For a [Source.Scan].
  record OfSegment(SegmentSplit split) implements Split {
    @Override
    public long placementKey() {
      return ((long) split.file().key().hashCode() << 32) + split.firstRow();
    }
  }

  /// For a [Source.Files] of any format but CSV.
  record OfFile(FilePart part) implements Split {
    @Override
    public long placementKey() {
      return ((long) part.file().key().hashCode() << 32) + part.start();
    }
  }

  /// For a [Source.Files] of CSV.
  record OfCsv(CsvPart part) implements Split {
    @Override
    public long placementKey() {
      return ((long) part.file().key().hashCode() << 32) + part.start();
    }
  }
}
