package dev.freshet.server.writestream;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.StoreKeys;
import dev.freshet.storage.table.StoredJson;
import dev.freshet.storage.table.TableColumn;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;

/// A write stream, which is kept as the text of a sender's position. Its components are stored by
/// name.
///
/// @param rows how many have been appended, which is the next offset
/// @param visible how many of those are in the table
/// @param staged the files of the last rows, in order; they hold at least those not yet visible
/// @param columnIds the columns that staged rows were made for
/// @param revision new with each change, so that two writers never make the same text
public record StreamState(
    String tableId,
    Kind kind,
    Phase phase,
    long createdMillis,
    long changedMillis,
    long rows,
    long visible,
    List<DataFile> staged,
    List<Integer> columnIds,
    String revision) {

  private static final Duration IDLE_LIFE = Duration.ofDays(3);

  /// Clean-up takes a file that no commit has named after a day.
  private static final Duration STAGED_LIFE = Duration.ofHours(23);

  /// When appended rows become visible: at once, at the commit, or when flushed.
  public enum Kind {
    COMMITTED,
    PENDING,
    BUFFERED
  }

  /// Only a pending stream is ever committed.
  public enum Phase {
    OPEN,
    FINALIZED,
    COMMITTED
  }

  static StreamState open(String tableId, Kind kind, long now) {
    return new StreamState(tableId, kind, Phase.OPEN, now, now, 0, 0, List.of(), List.of(), "");
  }

  static StreamState parse(String name, String text) {
    return StoredJson.read(name, text.getBytes(UTF_8), StreamState.class);
  }

  String text() {
    return new String(StoredJson.write(this), UTF_8);
  }

  boolean hasExpired(long now) {
    return now >= changedMillis + IDLE_LIFE.toMillis()
        || staged.stream()
            .anyMatch(
                it ->
                    now >= StoreKeys.begunMillis(it.key()).orElseThrow() + STAGED_LIFE.toMillis());
  }

  /// Whether it can add no more rows to its table.
  boolean hasEnded() {
    return kind == Kind.PENDING ? phase == Phase.COMMITTED : phase != Phase.OPEN && rows == visible;
  }

  /// The offset of the first row in `staged`.
  long firstStaged() {
    return rows - staged.stream().mapToLong(DataFile::rows).sum();
  }

  StreamState in(Phase next, long now) {
    return changed(next, rows, visible, staged, columnIds, now);
  }

  StreamState plusVisible(long count, long now) {
    return changed(phase, rows + count, rows + count, staged, columnIds, now);
  }

  StreamState plusStaged(long count, List<DataFile> files, Layout layout, long now) {
    List<Integer> ids =
        Stream.concat(columnIds.stream(), layout.columns().stream().map(TableColumn::id))
            .distinct()
            .toList();
    return changed(phase, rows + count, visible, files, ids, now);
  }

  /// With the rows before `end` in the table, and without the files that hold only such rows.
  StreamState visibleUpTo(long end, long now) {
    int spent = 0;
    for (long at = firstStaged(); spent < staged.size() && at + staged.get(spent).rows() <= end; ) {
      at += staged.get(spent++).rows();
    }
    return changed(
        kind == Kind.PENDING ? Phase.COMMITTED : phase,
        rows,
        end,
        staged.subList(spent, staged.size()),
        end == rows ? List.of() : columnIds,
        now);
  }

  private StreamState changed(
      Phase next, long all, long shown, List<DataFile> files, List<Integer> ids, long now) {
    return new StreamState(
        tableId,
        kind,
        next,
        createdMillis,
        now,
        all,
        shown,
        files,
        ids,
        UUID.randomUUID().toString());
  }
}
