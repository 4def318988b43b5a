package dev.freshet.server.load;

import java.util.List;

/// What a load read and committed.
///
/// @param badRowCauses what was wrong with the first few of the `badRows`, which were left out
/// @param notes what the user may not expect of the inferred columns
public record LoadResult(
    int inputFiles,
    long inputBytes,
    long outputRows,
    long outputBytes,
    long badRows,
    List<String> badRowCauses,
    List<String> notes) {}
