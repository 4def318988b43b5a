package dev.freshet.storage.segment;

import dev.freshet.storage.vector.FlatVector;

/// What is known of a column without reading it, with one slot for each row group.
///
/// @param min the least value that is not NULL, in [FlatVector]'s order. It is NULL, as `max` is,
///   where all values are NULL or no bound is kept: for nested types and overlong strings
/// @param logicalBytes the size that BigQuery would bill for
/// @param sum FLOAT64 for that type, and otherwise NUMERIC. It is NULL where the values are not
///   numbers or are all NULL, and where the sum is beyond NUMERIC's range
public record ColumnStatistics(
    FlatVector min, FlatVector max, long[] nullCount, long[] logicalBytes, FlatVector sum) {}
