package dev.freshet.engine.plan;

import static java.util.Objects.requireNonNull;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Batch;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// A row of the result of a plan that writes.
public sealed interface Written {
  List<Type> TYPES =
      List.of(ScalarType.STRING, ScalarType.BYTES, ScalarType.INT64, ScalarType.INT64);

  record NewFile(DataFile file) implements Written {}

  /// Rows to delete from the file at this index among those of the table that was read.
  ///
  /// @param replaced summed over all removals, how many of their rows have a new version
  record Removal(int file, Positions positions, long replaced) implements Written {}

  static Batch toBatch(List<? extends Written> results) {
    return Batch.of(TYPES, results.stream().map(Written::toRow).toList());
  }

  static List<Written> fromBatch(Batch results) {
    return IntStream.range(0, results.size()).mapToObj(results::row).map(Written::fromRow).toList();
  }

  private static List<@Nullable Object> toRow(Written result) {
    return switch (result) {
      case NewFile(DataFile file) -> Arrays.asList(file.key(), null, file.rows(), file.bytes());
      case Removal(int file, Positions positions, long replaced) ->
          Arrays.asList(null, new Bytes(positions.toBytes()), (long) file, replaced);
    };
  }

  private static Written fromRow(List<@Nullable Object> row) {
    long first = (Long) requireNonNull(row.get(2));
    long second = (Long) requireNonNull(row.get(3));
    return row.get(1) instanceof Bytes positions
        ? new Removal((int) first, Positions.fromBytes(positions.array()), second)
        : new NewFile(new DataFile((String) requireNonNull(row.getFirst()), first, second));
  }
}
