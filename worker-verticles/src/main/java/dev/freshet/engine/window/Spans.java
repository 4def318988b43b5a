package dev.freshet.engine.window;

/// For each row of a page, a range of rows by their numbers. Neither end ever moves back from one
/// row to the next, and a range whose end is not after its start is empty.
record Spans(long[] starts, long[] ends) {
  Spans(int rows) {
    this(new long[rows], new long[rows]);
  }
}
