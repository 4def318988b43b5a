package dev.freshet.storage.segment;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.LongVector;
import it.unimi.dsi.fastutil.longs.LongOpenHashSet;
import it.unimi.dsi.fastutil.longs.LongSet;

/// Counts the partitions that one writer's rows fall in. Each costs memory in the writer, and then
/// in every reader of the table, however few rows it has.
public final class PartitionLimit {
  /// Eleven years of hours.
  private static final int MAX_PARTITIONS = 100_000;

  private final Layout layout;
  private final int column;
  private final LongSet seen = new LongOpenHashSet();

  public PartitionLimit(Layout layout) {
    Partitioning partitioning = layout.partitioning();
    this.layout = layout;
    this.column =
        partitioning == null
            ? -1
            : layout.columns().stream()
                .map(TableColumn::id)
                .toList()
                .indexOf(partitioning.columnId());
  }

  /// Takes rows that start with the layout's columns.
  public void check(Batch rows) {
    Partitioning partitioning = layout.partitioning();
    if (partitioning == null || partitioning.byIngestionTime()) {
      return;
    }
    LongVector keys =
        Partitions.keys(partitioning, (LongVector) rows.column(column).flatten(Allocator.HEAP));
    for (int row = 0; row < keys.size(); row++) {
      if (!keys.isNull(row)) {
        seen.add(keys.values()[row]);
      }
    }
    if (seen.size() > MAX_PARTITIONS) {
      throw FreshetException.resourcesExceeded(
          "the write is to more than " + MAX_PARTITIONS + " partitions; make them wider");
    }
  }
}
