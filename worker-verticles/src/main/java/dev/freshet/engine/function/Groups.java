package dev.freshet.engine.function;

/// The group of each row of a batch. Groups are numbered from zero, and `count` exist so far.
///
/// With no GROUP BY, `count` is 1 and every id is 0.
public record Groups(int[] ids, int rows, int count) {}
