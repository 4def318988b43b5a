package dev.freshet.server.mixer;

import java.util.Map;

/// What one stage did, summed over its lanes.
///
/// @param splitsByNode how many splits each node read, by its id
/// @param shuffleBytes what it sent to exchanges that go by hash
public record StageStats(
    int stage,
    long rowsScanned,
    long bytesRead,
    long rowsOut,
    long shuffleBytes,
    Map<String, Long> splitsByNode) {}
