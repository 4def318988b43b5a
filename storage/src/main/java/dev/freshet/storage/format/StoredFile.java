package dev.freshet.storage.format;

/// A user's file under a key in the store, and what messages call it. Text is in UTF-8.
public record StoredFile(String name, String key) {}
