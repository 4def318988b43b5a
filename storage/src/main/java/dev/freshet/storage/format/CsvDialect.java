package dev.freshet.storage.format;

import java.util.List;

/// How a file's text divides into fields. The delimiter and the quote are ASCII.
///
/// @param padded whether spaces follow each delimiter, and are no part of the field
/// @param skipsBareRows whether a row of nothing but delimiters counts as a blank line
public record CsvDialect(
    char delimiter,
    char quote,
    boolean padded,
    List<String> nullMarkers,
    boolean quotedNewlines,
    boolean skipsBareRows,
    Slack slack) {

  /// The quote of a file that has none: the second half of a surrogate pair starts no field.
  public static final char NO_QUOTE = Character.MIN_LOW_SURROGATE;
}
