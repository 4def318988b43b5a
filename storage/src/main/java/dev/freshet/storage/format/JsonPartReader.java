package dev.freshet.storage.format;

import com.fasterxml.jackson.core.JsonParser;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Vector;
import java.io.IOException;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Parses one part of a JSON Lines file into batches.
public final class JsonPartReader implements PartReader {
  private static final int MAX_BATCH_BYTES = 4 << 20;

  private final List<Field> fields;
  private final JsonLines lines;
  private final JsonRowDecoder decoder;
  private final BadRows bad;
  private final JsonLines.Visitor visitor;

  public JsonPartReader(
      BlobStore store,
      FilePart part,
      List<Field> fields,
      ReadOptions options,
      ZoneId zone,
      BadRows bad) {
    this.fields = fields;
    this.bad = bad;
    lines = new JsonLines(store, part);
    var decoding =
        new JsonRowDecoder.Options(
            options.ignoreUnknownValues(), false, zone, field -> field.defaultValue() != null);
    decoder = new JsonRowDecoder(fields, decoding, options.looseNames(), options.dateOrders());
    visitor =
        new JsonLines.Visitor() {
          @Override
          public @Nullable Object read(JsonParser parser) throws IOException {
            return decoder.read(parser);
          }

          @Override
          public void undo() {
            decoder.dropLast();
          }
        };
  }

  @Override
  public @Nullable Batch next() {
    int count = 0;
    for (long bytes = 0; count < Batch.ROWS && bytes < MAX_BATCH_BYTES && lines.next(); count++) {
      lines.visit(visitor, bad);
      bytes += lines.length() + (long) Long.BYTES * fields.size();
    }
    if (count == 0) {
      return null;
    }
    JsonRowDecoder.Rows rows = decoder.take();
    int size = rows.batch().size();
    List<Vector> columns = new ArrayList<>(rows.batch().columns());
    for (int column = 0; column < fields.size(); column++) {
      if (fields.get(column).defaultValue() != null) {
        long[] flags = new long[size];
        rows.missing().get(column).stream().forEach(row -> flags[row] = 1);
        columns.add(new LongVector(ScalarType.BOOL, size, flags, null));
      }
    }
    return new Batch(size, columns);
  }
}
