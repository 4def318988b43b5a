package dev.freshet.storage.segment;

import dev.freshet.storage.table.DataFile;

/// A unit of scanning: whole ranges of one row group, from the file's position `firstRow`.
public record SegmentSplit(DataFile file, int firstRow, int rows) {}
