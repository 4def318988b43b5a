package dev.freshet.storage.format;

import java.util.Map;

/// How the shards read a load's files.
///
/// @param looseNames whether a JSON key may find its column as a CSV header's cell does
/// @param dateOrders by path, the JSON fields whose dates have the day or the month first
/// @param reports the prefix of the keys under which they leave their [BadRows]
public record ReadOptions(
    FileFormat format,
    boolean ignoreUnknownValues,
    boolean looseNames,
    Map<String, Notation> dateOrders,
    TypeChoices types,
    long maxBadRecords,
    String reports) {}
