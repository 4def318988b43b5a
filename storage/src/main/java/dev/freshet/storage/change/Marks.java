package dev.freshet.storage.change;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.BYTES;
import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BytesBuilder;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.LongBuilder;
import dev.freshet.storage.vector.LongVector;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// What a sender says about each row, beside its values. A batch, so that it travels as they do.
public record Marks(Batch batch) {
  /// Whether it deletes (NULL for a plain insert), its sequence number, a bit for each unchanged
  /// column, and its insert id.
  static final List<Type> TYPES = List.of(BOOL, BYTES, BYTES, STRING);

  public ChangeType type(int row) {
    LongVector deletes = (LongVector) batch.column(0);
    if (deletes.isNull(row)) {
      return ChangeType.INSERT;
    }
    return deletes.values()[row] == 0 ? ChangeType.UPSERT : ChangeType.DELETE;
  }

  /// Whether any row is more than a plain insert.
  boolean hasChanges() {
    return IntStream.range(0, batch.size()).anyMatch(row -> type(row) != ChangeType.INSERT);
  }

  BytesVector sequences() {
    return (BytesVector) batch.column(1);
  }

  boolean hasUnchanged(int row) {
    return !batch.column(2).isNull(row);
  }

  boolean isUnchanged(int row, int column) {
    BytesVector bits = (BytesVector) batch.column(2);
    return !bits.isNull(row)
        && column / Byte.SIZE < bits.length(row)
        && (bits.data()[bits.starts()[row] + column / Byte.SIZE] & 1 << (column % Byte.SIZE)) != 0;
  }

  BytesVector insertIds() {
    return (BytesVector) batch.column(3);
  }

  /// Collects marks a row at a time.
  public static final class Builder {
    private final LongBuilder deletes = new LongBuilder(BOOL);
    private final BytesBuilder sequences = new BytesBuilder(BYTES);
    private final BytesBuilder unchanged = new BytesBuilder(BYTES);
    private final BytesBuilder insertIds = new BytesBuilder(STRING);

    /// Marks the next row.
    ///
    /// @param sequence from `Sequences.parse`
    /// @param unchangedColumns indexes in the layout, of columns that keep the old row's values
    /// @param insertId drops the row if its table had the same id lately
    public void add(
        ChangeType type,
        byte @Nullable [] sequence,
        BitSet unchangedColumns,
        @Nullable String insertId) {
      if (type == ChangeType.INSERT) {
        deletes.appendNull();
      } else {
        deletes.appendLong(type == ChangeType.DELETE ? 1 : 0);
      }
      append(sequences, sequence);
      append(unchanged, unchangedColumns.isEmpty() ? null : unchangedColumns.toByteArray());
      insertIds.append(insertId);
    }

    private static void append(BytesBuilder builder, byte @Nullable [] bytes) {
      if (bytes == null) {
        builder.appendNull();
      } else {
        builder.appendBytes(bytes, 0, bytes.length);
      }
    }

    public Marks build() {
      return new Marks(
          new Batch(
              deletes.size(),
              List.of(deletes.build(), sequences.build(), unchanged.build(), insertIds.build())));
    }
  }
}
