package dev.freshet.storage.format;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// What the user said about some CSV files. What is absent is worked out from them.
///
/// @param autodetect whether the delimiter, a title and a header may be detected
/// @param quote [CsvDialect#NO_QUOTE] if fields are never quoted
/// @param leadingRows how many rows come before the data, a header included
/// @param notations those that the user chose, for numbers and for dates
public record CsvOptions(
    boolean autodetect,
    @Nullable Character delimiter,
    char quote,
    List<String> nullMarkers,
    boolean quotedNewlines,
    @Nullable Integer leadingRows,
    Matching matching,
    Set<Notation> notations,
    Slack slack,
    long maxBadRows) {

  /// How a file's fields are paired with a table's columns.
  public enum Matching {
    /// By the header, which must be there.
    NAME,
    /// In order, whatever a header says.
    POSITION,
    /// By name if there is a header, else in order.
    EITHER
  }

  public CsvOptions {
    notations = Set.copyOf(notations);
  }

  CsvDialect dialect(char chosenDelimiter, boolean padded) {
    return new CsvDialect(
        chosenDelimiter, quote, padded, nullMarkers, quotedNewlines, autodetect, slack);
  }
}
