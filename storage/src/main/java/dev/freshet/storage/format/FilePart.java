package dev.freshet.storage.format;

/// The rows that belong to a range of a file's bytes. For text, they begin on line `firstLine`.
public record FilePart(StoredFile file, long start, long end, long firstLine) {}
