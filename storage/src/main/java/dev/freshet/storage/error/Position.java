package dev.freshet.storage.error;

/// A place in SQL text. Lines and columns count from one.
public record Position(int line, int column) {
  @Override
  public String toString() {
    return "[" + line + ":" + column + "]";
  }
}
