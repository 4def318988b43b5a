package dev.freshet.server.writestream;

import dev.freshet.storage.change.TableWrite;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableRows;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.vector.Batch;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Keeps rows that wait for a commit or a flush in segments of their dataset, in order.
record Staging(Segments segments, Entity.Table table) {
  /// A stream's state lists its files, and each append writes that state to the log.
  private static final int MAX_FILES = 400;

  private static final int MERGED_FILES = 16;
  private static final long MAX_MERGED_BYTES = 256 << 20;

  /// `files` and then the new rows. The last few are merged once none of them dwarfs the others, so
  /// a row is rewritten only a few times.
  List<DataFile> append(List<DataFile> files, List<TableWrite.Rows> rows) {
    if (files.size() >= MAX_FILES) {
      throw FreshetException.resourcesExceeded(
          "the stream holds too many rows that are not committed; use several streams");
    }
    List<DataFile> tail = files.subList(Math.max(0, files.size() - MERGED_FILES), files.size());
    List<DataFile> merged = isWorthMerging(tail) ? tail : List.of();
    List<DataFile> all = new ArrayList<>(files.subList(0, files.size() - merged.size()));
    TableWriter writer = TableWriter.inOrder(segments.store(), table.name().dataset(), layout());
    try {
      copy(merged, 0, rowCount(merged), writer);
      rows.forEach(some -> writer.append(some.values()));
      all.addAll(writer.finish());
    } finally {
      writer.abort();
    }
    return all;
  }

  private static boolean isWorthMerging(List<DataFile> tail) {
    long rows = rowCount(tail);
    return tail.size() == MERGED_FILES
        && tail.stream().mapToLong(DataFile::bytes).sum() <= MAX_MERGED_BYTES
        && tail.stream().allMatch(file -> 2 * file.rows() <= rows);
  }

  /// Writes each stream's rows from its first invisible one up to its end, as files of the table.
  List<DataFile> rewrite(Map<StoredStream, Long> ends) {
    var writer = new TableWriter(segments.store(), table.name().dataset(), table.layout());
    try {
      ends.forEach(
          (stream, end) -> {
            StreamState state = stream.state();
            if (!state.columnIds().stream().allMatch(id -> table.layout().column(id).isPresent())) {
              throw FreshetException.invalid(
                  "%s has lost a column since stream %s took rows for it"
                      .formatted(table.name(), stream.id()));
            }
            long first = state.firstStaged();
            copy(state.staged(), state.visible() - first, end - first, writer);
          });
      return writer.finish();
    } finally {
      writer.abort();
    }
  }

  /// Deletes those of `files` that are not `kept`.
  void discard(List<DataFile> files, List<DataFile> kept) {
    for (DataFile file : files) {
      if (!kept.contains(file)) {
        segments.forget(file);
        try {
          segments.store().delete(file.key());
        } catch (UncheckedIOException _) {
          // The commit stands, and clean-up takes the file within a day.
        }
      }
    }
  }

  private void copy(List<DataFile> files, long from, long to, TableWriter writer) {
    TableRows rows = TableRows.of(segments, table.withFiles(files, Map.of()));
    for (long at = from; at < to; ) {
      for (Batch batch : rows.read(table.layout().columns(), at, to - at)) {
        writer.append(batch);
        at += batch.size();
      }
    }
  }

  private Layout layout() {
    return new Layout(table.layout().columns(), null, List.of());
  }

  private static long rowCount(List<DataFile> files) {
    return files.stream().mapToLong(DataFile::rows).sum();
  }
}
