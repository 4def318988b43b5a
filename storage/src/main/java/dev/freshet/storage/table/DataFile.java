package dev.freshet.storage.table;

/// A segment, by its key in the store.
public record DataFile(String key, long rows, long bytes) {}
