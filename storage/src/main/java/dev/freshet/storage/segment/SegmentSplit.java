package dev.freshet.storage.segment;

import dev.freshet.storage.table.DataFile;

/// A unit of scanning: `rows` rows of one row group, from its row `firstRow`.
public record SegmentSplit(DataFile file, int rowGroup, int firstRow, int rows) {}
