package dev.freshet.replicate.debezium;

import dev.freshet.replicate.source.LogEvent;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.connect.data.Field;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.data.Struct;
import org.apache.kafka.connect.source.SourceRecord;
import org.jspecify.annotations.Nullable;

/// Reads Debezium's records.
public final class Envelopes {
  private record Known(Schema schema, LogEvent.Shape shape) {}

  private final String schemaField;
  private final Map<String, Known> shapes = new HashMap<>();
  private @Nullable Object @Nullable [] oldKey;

  /// Reads records whose `source` has the table's schema under this name.
  public Envelopes(String schemaField) {
    this.schemaField = schemaField;
  }

  public static boolean isChange(SourceRecord record) {
    return has(record, "op");
  }

  public static boolean isDefinition(SourceRecord record) {
    return has(record, "ddl");
  }

  public static boolean isHeartbeat(SourceRecord record) {
    return record.topic().startsWith("__debezium-heartbeat");
  }

  public static boolean isTruncation(SourceRecord record) {
    return isChange(record) && value(record).getString("op").equals("t");
  }

  public static boolean endsTransaction(SourceRecord record) {
    return has(record, "status") && value(record).getString("status").equals("END");
  }

  /// When the source made a change, or ended a transaction.
  public static long millis(SourceRecord record) {
    return (isChange(record) ? value(record).getStruct("source") : value(record)).getInt64("ts_ms");
  }

  /// A change as an event. Null for a message, and for the first half of an update of a key.
  public @Nullable LogEvent event(SourceRecord record) {
    Struct envelope = value(record);
    Struct source = envelope.getStruct("source");
    String table = source.getString(schemaField) + "." + source.getString("table");
    String operation = envelope.getString("op");
    if (operation.equals("m")) {
      return null;
    }
    if (operation.equals("t")) {
      return new LogEvent.Truncate(table);
    }
    @Nullable Object @Nullable [] before = values(envelope.getStruct("before"));
    if (operation.equals("d") && record.headers().lastWithName("__debezium.newkey") != null) {
      oldKey = before;
      return null;
    }
    boolean inserts = operation.equals("c") && oldKey == null;
    before = oldKey == null ? before : oldKey;
    oldKey = null;
    LogEvent.Shape shape = shape(table, envelope.schema().field("after").schema());
    return new LogEvent.Row(shape, before, values(envelope.getStruct("after")), inserts);
  }

  @SuppressWarnings("ReferenceEquality") // Comparing schemas by value would cost more than the row.
  private LogEvent.Shape shape(String table, Schema schema) {
    Known known = shapes.get(table);
    if (known == null || known.schema() != schema) {
      known =
          new Known(
              schema,
              new LogEvent.Shape(table, schema.fields().stream().map(Field::name).toList()));
      shapes.put(table, known);
    }
    return known.shape();
  }

  private static @Nullable Object @Nullable [] values(@Nullable Struct row) {
    if (row == null) {
      return null;
    }
    List<Field> fields = row.schema().fields();
    @Nullable Object[] values = new Object[fields.size()];
    for (int i = 0; i < values.length; i++) {
      values[i] = row.getWithoutDefault(fields.get(i).name());
    }
    return values;
  }

  private static boolean has(SourceRecord record, String field) {
    return record.value() instanceof Struct value && value.schema().field(field) != null;
  }

  private static Struct value(SourceRecord record) {
    return (Struct) record.value();
  }
}
