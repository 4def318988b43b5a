package dev.freshet.storage.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// All that a writer must know about a table.
///
/// @param clustering the ids of the columns that rows are sorted by within a partition
public record Layout(
    List<TableColumn> columns, @Nullable Partitioning partitioning, List<Integer> clustering) {
  public Layout {
    columns = List.copyOf(columns);
    clustering = List.copyOf(clustering);
  }
}
