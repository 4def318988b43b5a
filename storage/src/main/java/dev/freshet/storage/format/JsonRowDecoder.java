package dev.freshet.storage.format;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Vector;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Decodes JSON objects into rows, for files and for requests. Keys match fields in any letter
/// case. A pseudo-column is one more field, which the caller takes off the batch.
public final class JsonRowDecoder {
  /// How to read rows.
  ///
  /// @param ignoreUnknownValues whether a key that names no field is skipped, or spoils its row
  /// @param jsonInStrings whether a string for a JSON column holds JSON text, as in `insertAll`, or
  ///   is itself the value, as in a file
  /// @param zone that of a TIMESTAMP that names none
  /// @param filledLater the required columns that a row may leave out, such as those with defaults
  public record Options(
      boolean ignoreUnknownValues,
      boolean jsonInStrings,
      ZoneId zone,
      Predicate<Field> filledLater) {}

  /// What is wrong with a row.
  ///
  /// @param field a path such as `address.zip`; empty if the fault is the whole row's
  /// @param unparsed the value, if its fault is that it does not spell its column's type
  public record Problem(String field, String cause, @Nullable Unparsed unparsed) {
    public record Unparsed(ScalarType type, String text) {}

    Problem(String field, String cause) {
      this(field, cause, null);
    }

    @Override
    public String toString() {
      return field.isEmpty() ? cause : "field " + field + ": " + cause;
    }
  }

  /// Good rows.
  ///
  /// @param missing for each column, the rows that had no key for it. They hold NULL.
  public record Rows(Batch batch, List<BitSet> missing) {}

  private final JsonColumn.Context context;
  private final JsonColumn.Members columns;
  private final List<BitSet> missing = new ArrayList<>();

  /// A bad row is built like any other, which keeps the columns in step, and is left out at the
  /// end. These are the others.
  private final IntArrayList kept = new IntArrayList();

  private int built;

  public JsonRowDecoder(List<Field> fields, Options options) {
    this(fields, options, false, Map.of());
  }

  /// A decoder for a file, with what [ReadOptions] says of its names and dates.
  JsonRowDecoder(
      List<Field> fields, Options options, boolean looseNames, Map<String, Notation> dateOrders) {
    context = new JsonColumn.Context(options, looseNames, dateOrders);
    columns = new JsonColumn.Members(context, "", fields, options.filledLater());
    fields.forEach(_ -> missing.add(new BitSet()));
  }

  /// Reads the value at the parser's current token, up to its last token. It adds a row and returns
  /// null, or adds nothing and returns the row's first problem.
  ///
  /// @throws IOException if the text is not JSON. Nothing is added, and the decoder stays usable.
  public @Nullable Problem read(JsonParser parser) throws IOException {
    if (parser.currentToken() != JsonToken.START_OBJECT) {
      parser.skipChildren();
      return new Problem("", "a row must be a JSON object");
    }
    context.problem = null;
    built++;
    columns.read(parser);
    if (context.problem == null) {
      for (int column = 0; !columns.isComplete() && column < missing.size(); column++) {
        missing.get(column).set(kept.size(), isMissing(column));
      }
      kept.add(built - 1);
    }
    return context.problem;
  }

  /// Whether the object read last had no key for a column. A key with a null is not missing.
  public boolean isMissing(int column) {
    return columns.isMissing(column);
  }

  /// Takes back the row that [#read] just added.
  public void dropLast() {
    kept.removeInt(kept.size() - 1);
    missing.forEach(rows -> rows.clear(kept.size()));
  }

  /// How many good rows there are to take.
  public int size() {
    return kept.size();
  }

  /// The good rows since this was last called, in arrays of their own.
  public Rows take() {
    Batch all = new Batch(built, List.<Vector>copyOf(columns.take()));
    Batch good = kept.size() == built ? all : all.take(kept.elements(), size(), Allocator.HEAP);
    Rows rows = new Rows(good, List.copyOf(missing));
    missing.replaceAll(_ -> new BitSet());
    kept.clear();
    built = 0;
    return rows;
  }
}
