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
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A column's statistics, and where its chunks lie. It is stored as a chunk of [#type], with a row
/// for each range.
///
/// @param bounds for the first range of each row group, the offset in the file of each part, then
///   the end of the last; empty for the others
record ColumnIndex(ArrayVector bounds, ColumnStatistics statistics, ColumnTotals totals) {
  ColumnIndex(ArrayVector bounds, ColumnStatistics statistics) {
    this(bounds, statistics, ColumnTotals.of(statistics));
  }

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

  /// Keeps the statistics of the first `ranges` rows, which leaves out those of tombstones.
  static ColumnIndex of(StructVector rows, int ranges) {
    List<FlatVector> fields = rows.head(ranges).fields();
    return new ColumnIndex(
        (ArrayVector) rows.fields().getFirst(),
        new ColumnStatistics(
            fields.get(1),
            fields.get(2),
            Arrays.copyOf(((LongVector) fields.get(3)).values(), ranges),
            Arrays.copyOf(((LongVector) fields.get(4)).values(), ranges),
            fields.get(5)));
  }

  /// The index of a column that a segment lacks: no parts, and nothing but NULL or empty arrays.
  static ColumnIndex absent(Type column, List<Footer.Range> ranges) {
    VectorBuilder rows = VectorBuilder.of(type(column));
    for (Footer.Range range : ranges) {
      long nulls = column instanceof ArrayType ? 0 : range.rows();
      rows.append(Arrays.asList(List.of(), null, null, nulls, 0L, null));
    }
    return of((StructVector) rows.build(), ranges.size());
  }

  /// The boxed row that describes a range's values. `distinct` has each of them at least once.
  static List<@Nullable Object> row(FlatVector values, FlatVector distinct, long[] bounds) {
    Summaries.Extremes extremes = Summaries.extremes(distinct);
    return Arrays.<@Nullable Object>asList(
        LongArrayList.wrap(bounds),
        extremes == null ? null : extremes.min(),
        extremes == null ? null : extremes.max(),
        (long) ChunkEncoder.nullCount(values),
        Summaries.logicalBytes(values),
        Summaries.sum(values));
  }

  long[] bounds(int range) {
    long[] all = ((LongVector) bounds.elements()).values();
    return Arrays.copyOfRange(all, bounds.starts()[range], bounds.ends()[range]);
  }
}
