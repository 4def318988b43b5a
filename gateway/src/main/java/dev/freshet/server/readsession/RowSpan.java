package dev.freshet.server.readsession;

/// The rows of a stream: positions from `from` up to `to`, counted through a table's files. So a
/// stream's rows and their order depend on the version alone, and not on what pruning finds.
public record RowSpan(long from, long to) {}
