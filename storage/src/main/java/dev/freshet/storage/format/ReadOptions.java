package dev.freshet.storage.format;

/// How the shards read a load's files.
///
/// @param looseNames whether a JSON key may find its column as a CSV header's cell does
/// @param reports the prefix of the keys under which they leave their [BadRows]
public record ReadOptions(
    FileFormat format,
    boolean ignoreUnknownValues,
    boolean looseNames,
    TypeChoices types,
    long maxBadRecords,
    String reports) {}
