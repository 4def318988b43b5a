package dev.freshet.server.load;

/// What a load committed, and the size of its upload.
public record LoadResult(long outputRows, long outputBytes, long inputBytes) {}
