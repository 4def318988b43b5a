package dev.freshet.server.change;

import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.function.Environment;
import dev.freshet.sql.analysis.ColumnDefaults;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.BitSet;

/// Gives columns their defaults, in the rows of a request that leave them out.
public final class RowDefaults {
  private RowDefaults() {}

  /// `values`, with the field's default in each `missing` row, evaluated once for each.
  public static Vector fill(Field field, Vector values, BitSet missing, Instant now) {
    if (field.defaultValue() == null || missing.isEmpty()) {
      return values;
    }
    Environment environment = Environment.of(ZoneOffset.UTC, now);
    VectorBuilder all = VectorBuilder.of(field.type());
    all.appendAll(values);
    all.appendAll(
        Evaluator.compile(ColumnDefaults.of(field, environment), environment)
            .evaluate(Batch.EMPTY, Selection.all(missing.cardinality()), Allocator.HEAP));
    int[] rows = new int[values.size()];
    int next = rows.length;
    for (int row = 0; row < rows.length; row++) {
      rows[row] = missing.get(row) ? next++ : row;
    }
    return all.build().take(rows, rows.length, Allocator.HEAP);
  }
}
