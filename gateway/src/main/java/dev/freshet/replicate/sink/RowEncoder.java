package dev.freshet.replicate.sink;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// Makes changes of rows that have the same columns. One thread may use it.
public final class RowEncoder {
  /// In place of a value: the row keeps the one that it has.
  public static final Object UNCHANGED = new Object();

  private final TargetTable table;
  private final List<TargetTable.Column> columns = new ArrayList<>();
  private final List<SerializedString> names = new ArrayList<>();
  private final BitSet keys = new BitSet();
  private final TargetTable.@Nullable Column metadata;
  private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
  private final JsonGenerator json;

  public RowEncoder(TargetTable table, List<String> columnNames) {
    this.table = table;
    for (String name : columnNames) {
      TargetTable.Column column = requireNonNull(table.column(name));
      keys.set(columns.size(), table.key().contains(column.name()));
      columns.add(column);
      names.add(new SerializedString(column.name()));
    }
    metadata = columnNames.contains(Origin.COLUMN) ? null : table.column(Origin.COLUMN);
    try {
      json = Json.MAPPER.createGenerator(bytes).setRootValueSeparator(null);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// A row that is added, whatever its key.
  public Change insert(@Nullable Object[] values, Origin origin) {
    return encode(values, origin, null);
  }

  public Change upsert(@Nullable Object[] values, Origin origin) {
    return encode(values, origin, "UPSERT");
  }

  public Change delete(@Nullable Object[] values, Origin origin) {
    return encode(values, origin, "DELETE");
  }

  public String keyOf(@Nullable Object[] values) {
    return keys.stream().mapToObj(at -> String.valueOf(values[at])).collect(joining("\0"));
  }

  private Change encode(@Nullable Object[] values, Origin origin, @Nullable String type) {
    boolean deletes = "DELETE".equals(type);
    String problem = null;
    List<String> unchanged = new ArrayList<>();
    try {
      json.writeStartObject();
      for (int i = 0; i < values.length; i++) {
        Object value = values[i];
        if (deletes && !keys.get(i)) {
          continue;
        }
        if (UNCHANGED.equals(value)) {
          unchanged.add(columns.get(i).name());
          continue;
        }
        problem = problem == null ? columns.get(i).rounding(value) : problem;
        json.writeFieldName(names.get(i));
        if (value instanceof String text) {
          json.writeString(text);
        } else {
          json.writeObject(value);
        }
      }
      if (metadata != null && !deletes) {
        origin.write(json, metadata.parts());
      }
      if (type != null) {
        json.writeStringField(Change.TYPE, type);
        json.writeStringField(Change.SEQUENCE, origin.sequence());
      }
      if (!unchanged.isEmpty()) {
        json.writeObjectField(Change.UNCHANGED, unchanged);
      }
      json.writeEndObject();
      json.flush();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    Change change =
        new Change(table, bytes.toByteArray(), type == null ? "" : keyOf(values), problem);
    bytes.reset();
    return change.row().length <= Change.MAX_BYTES ? change : withKeyOnly(change);
  }

  private Change withKeyOnly(Change large) {
    ObjectNode row = large.json();
    row.retain(
        Stream.concat(table.key().stream(), Stream.of(Change.TYPE, Change.SEQUENCE)).toList());
    // No such column exists, so a replay cannot take the rest for NULLs.
    row.put("_OMITTED_BYTES", large.row().length);
    return Change.of(table, row, large.key())
        .refused("The row is larger than 16 MiB. Leave a column out with --exclude-columns");
  }
}
