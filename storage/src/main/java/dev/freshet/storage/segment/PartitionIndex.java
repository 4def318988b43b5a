package dev.freshet.storage.segment;

import static java.util.Objects.requireNonNull;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableColumn;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Which ranges make up each partition of one version of a table, so that a query of one partition
/// need not visit them all. It is immutable, and keeps no segment open.
public final class PartitionIndex {
  private final Map<String, List<Range>> byPartition = new HashMap<>();
  private final Map<DataFile, List<Range>> byFile = new HashMap<>();
  private final int partitionCount;
  private int rangeCount;
  private int rowGroupCount;

  /// What a [LiveRange] says of a range, apart from its segment.
  public record Range(
      DataFile file, int number, int liveRows, String partition, boolean misplaced) {
    public long logicalBytes(Segments segments, Collection<TableColumn> columns) {
      return segments.open(file).logicalBytes(number, columns, liveRows);
    }
  }

  PartitionIndex(Segments segments, Entity.Table table) {
    Set<String> withRows = new HashSet<>();
    LiveRange.forEach(
        segments,
        table,
        live -> {
          var range =
              new Range(
                  live.file(), live.range(), live.liveRows(), live.partition(), live.misplaced());
          byPartition.computeIfAbsent(range.partition(), _ -> new ArrayList<>()).add(range);
          byFile.computeIfAbsent(range.file(), _ -> new ArrayList<>()).add(range);
          if (range.liveRows() > 0) {
            withRows.add(range.partition());
          }
          rangeCount++;
          rowGroupCount += live.segment().startsRowGroup(live.range()) ? 1 : 0;
        });
    partitionCount = table.layout().partitioning() == null ? 1 : withRows.size();
  }

  public List<Range> rangesOf(String partition) {
    return requireNonNull(byPartition.get(partition));
  }

  /// In order of their numbers.
  public List<Range> rangesOf(DataFile file) {
    return requireNonNull(byFile.get(file));
  }

  /// Those with a live row. A table with no partitioning has one.
  public int partitionCount() {
    return partitionCount;
  }

  public int rowGroupCount() {
    return rowGroupCount;
  }

  int rangeCount() {
    return rangeCount;
  }
}
