package dev.freshet.engine.function.scalar;

/// A regular expression's matches in one text. Places are offsets in the text's array of bytes.
interface Search {
  /// Looks for the first match that starts at this offset or later.
  boolean find(int offset);

  /// Where a group of the last match starts, or -1 if it took no part. Group 0 is the match.
  int start(int group);

  int end(int group);
}
