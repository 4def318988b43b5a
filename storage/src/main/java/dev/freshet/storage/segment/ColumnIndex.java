package dev.freshet.storage.segment;

import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.VectorBuilder;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A column's statistics, and where its chunks lie. It is stored as a chunk of [#type], with a row
/// for each row group.
///
/// @param bounds for each row group, the offset in the file of each part, then the end of the last
record ColumnIndex(ArrayVector bounds, ColumnStatistics statistics) {
  static StructType type(Type column) {
    Type sum = column == ScalarType.FLOAT64 ? ScalarType.FLOAT64 : ScalarType.NUMERIC;
    return new StructType(
        List.of(
            new StructType.Field("bounds", new ArrayType(ScalarType.INT64)),
            new StructType.Field("min", column),
            new StructType.Field("max", column),
            new StructType.Field("nullCount", ScalarType.INT64),
            new StructType.Field("logicalBytes", ScalarType.INT64),
            new StructType.Field("sum", sum)));
  }

  static ColumnIndex of(StructVector rows) {
    List<FlatVector> fields = rows.fields();
    return new ColumnIndex(
        (ArrayVector) fields.get(0),
        new ColumnStatistics(
            fields.get(1),
            fields.get(2),
            ((LongVector) fields.get(3)).values(),
            ((LongVector) fields.get(4)).values(),
            fields.get(5)));
  }

  /// The index of a column that a segment lacks: no parts, and nothing but NULL.
  static ColumnIndex absent(Type column, List<Footer.RowGroup> rowGroups) {
    VectorBuilder rows = VectorBuilder.of(type(column));
    for (Footer.RowGroup group : rowGroups) {
      rows.append(Arrays.asList(List.of(), null, null, (long) group.rows(), 0L, null));
    }
    return of((StructVector) rows.build());
  }

  /// The boxed row that describes a chunk.
  static List<@Nullable Object> row(ChunkEncoder.Chunk chunk, long[] bounds) {
    FlatVector values = chunk.values();
    Summaries.Extremes extremes = Summaries.extremes(chunk.distinct());
    return Arrays.<@Nullable Object>asList(
        Arrays.stream(bounds).boxed().toList(),
        extremes == null ? null : extremes.min(),
        extremes == null ? null : extremes.max(),
        (long) ChunkEncoder.nullCount(values),
        Summaries.logicalBytes(values),
        Summaries.sum(values));
  }

  long[] bounds(int rowGroup) {
    long[] all = ((LongVector) bounds.elements()).values();
    return Arrays.copyOfRange(all, bounds.starts()[rowGroup], bounds.ends()[rowGroup]);
  }
}
