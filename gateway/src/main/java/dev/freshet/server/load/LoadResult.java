package dev.freshet.server.load;

import java.util.List;

/// What a load committed, and the size of its upload.
///
/// @param notes what the user may not expect of the inferred columns
public record LoadResult(long outputRows, long outputBytes, long inputBytes, List<String> notes) {}
