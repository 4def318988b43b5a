package dev.freshet.server.change;

import com.fasterxml.jackson.core.JsonParser;
import dev.freshet.storage.change.BadRow;
import dev.freshet.storage.change.ChangeType;
import dev.freshet.storage.change.Marks;
import dev.freshet.storage.change.TableWrite;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.JsonRowDecoder;
import dev.freshet.storage.key.Sequences;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Vector;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.io.IOException;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// Turns a request's JSON objects, with their pseudo-columns, into rows for one table.
public final class JsonRows {
  private static final List<Field> PSEUDO_COLUMNS =
      List.of(
          Field.of("_CHANGE_TYPE", ScalarType.STRING),
          Field.of("_CHANGE_SEQUENCE_NUMBER", ScalarType.STRING),
          Field.of("_UNCHANGED_COLUMNS", new ArrayType(ScalarType.STRING)));

  /// The rows that could be read, and those that could not.
  ///
  /// @param indexes where each of `rows` stood among the objects
  /// @param bad with such indexes
  public record Decoded(TableWrite.Rows rows, int[] indexes, List<BadRow> bad) {
    /// The fault of one of `rows`, under the index that its sender knows.
    public BadRow locate(BadRow fault) {
      return new BadRow(fault.change(), indexes[fault.row()], fault.column(), fault.message());
    }
  }

  private final int change;
  private final Entity.Table table;
  private final List<TableColumn> columns;
  private final Map<String, Integer> columnsByName = new HashMap<>();
  private final JsonRowDecoder decoder;
  private final IntArrayList indexes = new IntArrayList();
  private final List<BadRow> bad = new ArrayList<>();

  /// Rows that are step `change` of their request.
  public JsonRows(int change, Entity.Table table, boolean ignoreUnknownValues) {
    this.change = change;
    this.table = table;
    this.columns = table.layout().columns();
    List<Field> fields = new ArrayList<>(PSEUDO_COLUMNS);
    for (TableColumn column : columns) {
      columnsByName.put(column.name().toLowerCase(Locale.ROOT), columnsByName.size());
      fields.add(optional(column.field()));
    }
    var options = new JsonRowDecoder.Options(ignoreUnknownValues, true, ZoneOffset.UTC, _ -> true);
    decoder = new JsonRowDecoder(fields, options);
  }

  /// Whether a column needs a value depends on the row's change, so that is checked later.
  private static Field optional(Field field) {
    return new Field(
            field.name(),
            field.type(),
            false,
            field.precision(),
            field.scale(),
            field.fields(),
            null)
        .withRounding(field.rounding());
  }

  /// Reads the object at the parser's current token.
  public void read(JsonParser parser, int index) throws IOException {
    JsonRowDecoder.Problem problem = decoder.read(parser);
    if (problem == null) {
      indexes.add(index);
    } else {
      bad.add(new BadRow(change, index, problem.field(), describe(problem)));
    }
  }

  private static String describe(JsonRowDecoder.Problem problem) {
    JsonRowDecoder.Problem.Unparsed value = problem.unparsed();
    if (value == null) {
      return "Invalid row: " + problem;
    }
    String kind =
        switch (value.type()) {
          case INT64 -> "integer";
          case FLOAT64 -> "floating point";
          case BOOL -> "boolean";
          default -> value.type().toString();
        };
    return "Cannot convert value to " + kind + " (bad value): " + ValueText.excerpt(value.text());
  }

  /// The rows that were read.
  ///
  /// @param insertIds by index; it may end early
  public Decoded finish(@Nullable String partition, List<@Nullable String> insertIds, Instant now) {
    JsonRowDecoder.Rows read = decoder.take();
    Batch all = read.batch();
    List<BitSet> missing = read.missing().subList(PSEUDO_COLUMNS.size(), read.missing().size());
    var marks = new Marks.Builder();
    var good = new IntArrayList(all.size());
    var unchanged = new BitSet();
    for (int row = 0; row < all.size(); row++) {
      int index = indexes.getInt(row);
      int pseudo = 0;
      try {
        ChangeType type =
            all.column(pseudo).get(row) instanceof String text
                ? ChangeType.parse(text)
                : ChangeType.INSERT;
        byte[] sequence =
            all.column(++pseudo).get(row) instanceof String text ? Sequences.parse(text) : null;
        readUnchanged((ArrayVector) all.column(++pseudo), row, missing, unchanged);
        marks.add(
            type, sequence, unchanged, index < insertIds.size() ? insertIds.get(index) : null);
        good.add(row);
        if (type != ChangeType.INSERT) {
          forgoKeyDefaults(missing, row);
        }
      } catch (FreshetException fault) {
        bad.add(new BadRow(change, index, PSEUDO_COLUMNS.get(pseudo).name(), fault.getMessage()));
      }
    }
    List<Vector> filled = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      Vector given = all.column(PSEUDO_COLUMNS.size() + i);
      filled.add(RowDefaults.fill(columns.get(i).field(), given, missing.get(i), now));
    }
    Batch values = new Batch(all.size(), filled);
    if (good.size() < all.size()) {
      values = values.take(good.elements(), good.size(), Allocator.HEAP);
    }
    return new Decoded(
        new TableWrite.Rows(table.name().table(), table.layout(), values, marks.build(), partition),
        good.intStream().map(indexes::getInt).toArray(),
        bad);
  }

  /// A change that names no key is a mistake, and must not hit the row whose key is the default.
  private void forgoKeyDefaults(List<BitSet> missing, int row) {
    for (int i = 0; i < columns.size(); i++) {
      if (missing.get(i).get(row) && table.layout().primaryKey().contains(columns.get(i).id())) {
        missing.get(i).clear(row);
      }
    }
  }

  private void readUnchanged(ArrayVector names, int row, List<BitSet> missing, BitSet unchanged) {
    unchanged.clear();
    for (int at = names.starts()[row]; at < names.ends()[row]; at++) {
      String name = (String) names.elements().value(at);
      Integer column = columnsByName.get(name.toLowerCase(Locale.ROOT));
      if (column == null || !missing.get(column).get(row)) {
        throw FreshetException.invalid(
            "_UNCHANGED_COLUMNS names %s, %s"
                .formatted(
                    ValueText.excerpt(name),
                    column == null ? "which is no column" : "which the row also gives a value"));
      }
      unchanged.set(column);
    }
  }
}
