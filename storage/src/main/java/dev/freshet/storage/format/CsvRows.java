package dev.freshet.storage.format;

import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import de.siegmar.fastcsv.reader.FieldMismatchStrategy;
import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.error.FreshetException;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.util.Iterator;
import java.util.Locale;
import java.util.regex.Pattern;

/// A cursor over the rows of a part.
final class CsvRows {
  /// The parser counts lines from the start of the part, so its own mention of one would mislead.
  private static final Pattern PARSERS_LINE = Pattern.compile(" *\\(record starting at.*");

  private final CsvFile file;
  private final CsvRow row;
  private final Iterator<CsvRow> parser;

  CsvRows(Blob blob, CsvPart part) {
    file = part.file();
    CsvDialect dialect = file.dialect();
    row = new CsvRow(dialect, part.firstLine());
    parser =
        CsvReader.builder()
            .fieldSeparator(dialect.delimiter())
            .quoteCharacter(dialect.quote())
            .trimWhitespacesAroundQuotes(dialect.padded())
            .allowUnclosedQuote(false)
            .extraFieldStrategy(FieldMismatchStrategy.IGNORE)
            .missingFieldStrategy(FieldMismatchStrategy.IGNORE)
            .maxBufferSize(CsvRow.MAX_LENGTH)
            .build(row, new BlobText(blob, part.start(), part.end()))
            .iterator();
  }

  /// The current row: always the same object.
  CsvRow row() {
    return row;
  }

  /// Moves to the next row that is not blank and has the file's shape. Others go to `bad`.
  boolean nextData(BadRows bad) {
    while (next()) {
      if (row.isBlank()) {
        continue;
      }
      int surplus = row.size() - file.columns().size();
      Slack slack = file.dialect().slack();
      if (surplus == 0 || (surplus > 0 ? slack.ignoresUnknown() : slack.jagged())) {
        checkLineBreaks();
        return true;
      }
      bad.add(wrongWidth());
    }
    return false;
  }

  private void checkLineBreaks() {
    if (!file.dialect().quotedNewlines() && row.hasLineBreak()) {
      throw error("a quoted field has a line break, but allowQuotedNewlines is false");
    }
  }

  /// Moves to the next row of any kind.
  boolean next() {
    try {
      return parser.hasNext() && parser.next() == row;
    } catch (UncheckedIOException e) {
      throw e.getCause() instanceof CharacterCodingException
          ? FileErrors.notUtf8(file.name(), row.line())
          : e;
    } catch (CsvParseException e) {
      if (e.getCause() instanceof RuntimeException notTheFiles) {
        throw notTheFiles;
      }
      String problem = PARSERS_LINE.matcher(String.valueOf(e.getMessage())).replaceFirst("");
      throw error(
          problem
              + ". A quote within a quoted field is written twice; if this file does not quote its"
              + " fields, use --quote ''");
    }
  }

  private FreshetException wrongWidth() {
    int expected = file.columns().size();
    return error(
        String.format(
            Locale.ROOT,
            "expected %d fields but found %d, ending with %s. %s, and --delimiter sets another than"
                + " %s",
            expected,
            row.size(),
            FileErrors.quoted(row.string(row.size() - 1)),
            row.size() > expected
                ? "A value that holds the delimiter needs quotes"
                : "Every row needs a field for each column",
            file.dialect().delimiter() == '\t' ? "tab" : "'" + file.dialect().delimiter() + "'"));
  }

  private FreshetException error(String problem) {
    return FileErrors.inRow(file.name(), row.line(), problem);
  }
}
