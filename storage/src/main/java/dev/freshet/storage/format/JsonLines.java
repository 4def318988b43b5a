package dev.freshet.storage.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonFactoryBuilder;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/// A cursor over the lines of a part of a JSON Lines file. Each has a parser of its own, so that a
/// bad line spoils no other.
final class JsonLines {
  private static final int MAX_PART_BYTES = 64 << 20;
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);
  private static final Pattern JACKSONS_ASIDES =
      Pattern.compile("(?s) ?\\((?:for|start marker)[^\\[]*\\[Source.*|: enable `.*");

  /// Python writes `NaN` and `Infinity` bare.
  private static final JsonFactory JSON =
      new JsonFactoryBuilder()
          .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
          .disable(JsonFactory.Feature.CHARSET_DETECTION)
          .streamReadConstraints(
              StreamReadConstraints.builder().maxStringLength(MAX_PART_BYTES).build())
          .build();

  /// What is done with a line's object.
  interface Visitor {
    /// Reads the object that has just started, and says what is wrong with it, if anything.
    @Nullable Object read(JsonParser parser) throws IOException;

    /// Takes back what `read` accepted.
    default void undo() {}
  }

  private final String file;
  private final byte[] bytes;
  private int start;
  private int end = -1;
  private long line;

  JsonLines(BlobStore store, FilePart part) {
    file = part.file().name();
    line = part.firstLine() - 1;
    if (part.end() - part.start() > MAX_PART_BYTES) {
      throw FreshetException.invalid(
          file + " has a line of more than 56 MiB. JSON Lines has one object on each line");
    }
    bytes = new byte[(int) (part.end() - part.start())];
    Blobs.copy(store.open(part.file().key()), part.start(), MemorySegment.ofArray(bytes));
  }

  /// Cuts a file at the ends of lines.
  static List<FilePart> cut(BlobStore store, StoredFile file, long partBytes) {
    var lines =
        new CsvDialect(',', CsvDialect.NO_QUOTE, false, List.of(), false, false, Slack.NONE);
    Blob blob = store.open(file.key());
    CsvPart whole =
        new CsvPart(new CsvFile(file.name(), file.key(), lines, List.of()), 0, blob.size(), 1);
    return CsvCutter.cut(blob, whole, partBytes).stream()
        .map(part -> new FilePart(file, part.start(), part.end(), part.firstLine()))
        .toList();
  }

  boolean next() {
    boolean isCrLf =
        end >= 0 && end + 1 < bytes.length && bytes[end] == '\r' && bytes[end + 1] == '\n';
    start = end + (isCrLf ? 2 : 1);
    int at = start;
    while (at < bytes.length && bytes[at] != '\n' && bytes[at] != '\r') {
      at++;
    }
    end = at;
    line++;
    return start < bytes.length;
  }

  long line() {
    return line;
  }

  int length() {
    return end - start;
  }

  /// Shows the line's object to `visitor`, unless the line is blank. A bad line goes to `bad`.
  void visit(Visitor visitor, BadRows bad) {
    Object problem;
    // Files that were joined have a mark at the start of each.
    int mark = Math.min(length(), BYTE_ORDER_MARK.length);
    boolean marked =
        Arrays.equals(bytes, start, start + mark, BYTE_ORDER_MARK, 0, BYTE_ORDER_MARK.length);
    int from = marked ? start + mark : start;
    try (JsonParser parser = JSON.createParser(bytes, from, end - from)) {
      problem = read(parser, visitor);
    } catch (JsonProcessingException malformed) {
      requireUtf8();
      problem =
          "this is not JSON with one whole object on each line: "
              + JACKSONS_ASIDES.matcher(malformed.getOriginalMessage()).replaceFirst("");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    if (problem != null) {
      bad.add(FileErrors.inRow(file, line, problem.toString()));
    }
  }

  private static @Nullable Object read(JsonParser parser, Visitor visitor) throws IOException {
    JsonToken first = parser.nextToken();
    if (first == JsonToken.START_ARRAY) {
      return "this is an array, and JSON Lines has one object on each line. jq -c '.[]' converts"
          + " it";
    }
    if (first != JsonToken.START_OBJECT) {
      return first == null ? null : "a line must hold a JSON object";
    }
    Object problem = visitor.read(parser);
    if (problem == null && hasMore(parser)) {
      visitor.undo();
      return "there is more after the object, and JSON Lines has nothing else on its line";
    }
    return problem;
  }

  private static boolean hasMore(JsonParser parser) throws IOException {
    try {
      return parser.nextToken() != null;
    } catch (JsonProcessingException _) {
      return true;
    }
  }

  /// UTF-16 with no byte order mark is valid UTF-8, half of it zeros.
  private void requireUtf8() {
    boolean zeros = line == 1 && length() > 1 && (bytes[start] == 0 || bytes[start + 1] == 0);
    if (zeros || !FileValues.isUtf8(bytes, start, end)) {
      throw FileErrors.notUtf8(file, line);
    }
  }
}
