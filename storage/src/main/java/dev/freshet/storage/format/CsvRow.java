package dev.freshet.storage.format;

import de.siegmar.fastcsv.reader.CsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.RecordType;
import java.util.Arrays;

/// The row that the parser read last, with its fields end to end in one reused array.
final class CsvRow extends CsvCallbackHandler<CsvRow> {
  /// The most characters in a row.
  static final int MAX_LENGTH = 16 << 20;

  private static final int MAX_FIELDS = 100_000;

  /// Shorter fields are copied as if they were this long, since the copy branches on the length.
  private static final int SHORT = 16;

  private final CsvDialect dialect;
  private final char[][] nullMarkers;
  private final int longestMarker;
  private final long linesBefore;
  private char[] text = new char[1024];
  private int[] bounds = new int[33];
  private boolean[] quoted = new boolean[32];
  private int size;
  private long line;

  CsvRow(CsvDialect dialect, long firstLine) {
    this.dialect = dialect;
    nullMarkers = dialect.nullMarkers().stream().map(String::toCharArray).toArray(char[][]::new);
    longestMarker = dialect.nullMarkers().stream().mapToInt(String::length).max().orElse(0);
    linesBefore = firstLine - 1;
    line = firstLine;
  }

  /// The line of the file that the row starts on.
  long line() {
    return line;
  }

  int size() {
    return size;
  }

  /// The characters in all fields.
  int length() {
    return bounds[size];
  }

  char[] text() {
    return text;
  }

  int start(int field) {
    return bounds[field];
  }

  int end(int field) {
    return bounds[field + 1];
  }

  String string(int field) {
    return new String(text, start(field), end(field) - start(field));
  }

  /// Whether a field is NULL even in a STRING column, where quotes make any text a value.
  boolean isNullString(int field) {
    return field >= size || (!quoted[field] && isNullMarker(field));
  }

  /// Whether a field is NULL in a column of any other type.
  boolean isMissing(int field) {
    return field >= size || isSpace(start(field), end(field)) || isNullMarker(field);
  }

  /// Whether the row holds no data, and is to be passed over.
  boolean isBlank() {
    return size == 0
        || (dialect.skipsBareRows() && isSpace(0, length()) && !(size == 1 && quoted[0]));
  }

  boolean hasLineBreak() {
    for (int i = 0; i < length(); i++) {
      if (text[i] == '\n' || text[i] == '\r') {
        return true;
      }
    }
    return false;
  }

  private boolean isNullMarker(int field) {
    if (end(field) - start(field) > longestMarker) {
      return false;
    }
    for (char[] marker : nullMarkers) {
      if (end(field) - start(field) == marker.length
          && Arrays.equals(text, start(field), end(field), marker, 0, marker.length)) {
        return true;
      }
    }
    return false;
  }

  private boolean isSpace(int from, int to) {
    for (int i = from; i < to; i++) {
      if (text[i] != ' ') {
        return false;
      }
    }
    return true;
  }

  @Override
  protected void beginRecord(long startingLineNumber) {
    line = linesBefore + startingLineNumber;
    size = 0;
  }

  @Override
  protected void addField(char[] buffer, int offset, int length, boolean inQuotes) {
    int from = offset;
    while (dialect.padded() && !inQuotes && from < offset + length && buffer[from] == ' ') {
      from++;
    }
    int count = offset + length - from;
    int start = bounds[size];
    if (size == quoted.length || start + count > text.length) {
      grow(start + count);
    }
    boolean hasRoom = from <= buffer.length - SHORT && start <= text.length - SHORT;
    System.arraycopy(buffer, from, text, start, hasRoom ? Math.max(count, SHORT) : count);
    quoted[size++] = inQuotes;
    bounds[size] = start + count;
  }

  private void grow(int length) {
    if (length > MAX_LENGTH || size >= MAX_FIELDS) {
      throw new CsvParseException("The row is too long");
    }
    if (length > text.length) {
      text = Arrays.copyOf(text, Math.min(2 * length, MAX_LENGTH));
    }
    if (size == quoted.length) {
      quoted = Arrays.copyOf(quoted, 2 * size);
      bounds = Arrays.copyOf(bounds, 2 * size + 1);
    }
  }

  @Override
  protected void setComment(char[] buffer, int offset, int length) {
    throw new IllegalStateException("Comments are not enabled");
  }

  @Override
  protected void setEmpty() {
    size = 0;
  }

  @Override
  protected RecordType getRecordType() {
    return RecordType.DATA;
  }

  @Override
  protected int getFieldCount() {
    return size;
  }

  @Override
  protected CsvRow buildRecord() {
    return this;
  }
}
