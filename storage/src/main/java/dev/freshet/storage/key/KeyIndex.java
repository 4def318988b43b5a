package dev.freshet.storage.key;

import static dev.freshet.storage.table.HiddenColumns.SEQUENCE;
import static java.util.Objects.requireNonNull;

import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.RowAddress;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import it.unimi.dsi.fastutil.ints.Int2ObjectMap;
import it.unimi.dsi.fastutil.ints.Int2ObjectOpenHashMap;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/// Where each key's rows and tombstones are, in one version of a table. Not thread-safe.
///
/// It learns only from committed versions, by comparing their files and masks with those it knows.
/// So it is the same whoever wrote the rows, and building it is catching up from nothing.
///
/// An address is a [RowAddress] under a number that this index gives each file, and never reuses.
public final class KeyIndex implements AutoCloseable {
  private static final int ROWS_AT_ONCE = 1 << 16;

  private final Segments segments;
  private final List<TableColumn> key;
  private final KeyMap map;
  private Int2ObjectMap<IndexedFile> files = new Int2ObjectOpenHashMap<>();
  private int nextNumber = 1;

  /// An empty index, whose files are in the local `folder`.
  public KeyIndex(Segments segments, Path folder, Layout layout) {
    this.segments = segments;
    this.key = keyColumns(layout);
    FlatVector[] none =
        key.stream().map(column -> Vector.of(column.type(), List.of())).toArray(FlatVector[]::new);
    this.map = new KeyMap(folder, Keys.of(List.of(none)).offsets() != null, this::isLive);
  }

  public static List<TableColumn> keyColumns(Layout layout) {
    return layout.primaryKey().stream().map(id -> layout.column(id).orElseThrow()).toList();
  }

  /// Whether it can catch up with a table that has this layout.
  public boolean fits(Layout layout) {
    return key.equals(keyColumns(layout)) && nextNumber < 1 << 30;
  }

  /// Moves to another version of the table. After a failure the index is good only for closing.
  public void catchUp(Entity.Table table) {
    Map<DataFile, IndexedFile> before = HashMap.newHashMap(files.size());
    files.values().forEach(known -> before.put(known.file(), known));
    files = new Int2ObjectOpenHashMap<>(2 * table.files().size());
    List<IndexedFile> added = new ArrayList<>();
    long liveRows = 0;
    for (DataFile file : table.files()) {
      Positions deleted = table.deleted(file);
      IndexedFile known = before.get(file);
      if (known == null || !known.advance(deleted)) {
        known = new IndexedFile(nextNumber++, file, deleted);
        added.add(known);
      }
      files.put(known.number(), known);
      liveRows += file.rows() - deleted.count();
    }
    map.expect(liveRows);
    added.forEach(this::add);
  }

  private void add(IndexedFile known) {
    List<TableColumn> columns = new ArrayList<>(key);
    columns.add(SEQUENCE);
    Segment segment = segments.open(known.file());
    int rows = Math.toIntExact(known.file().rows());
    for (int from = 0; from < rows; from += ROWS_AT_ONCE) {
      int to = Math.min(rows, from + ROWS_AT_ONCE);
      if (known.hasLive(from, to)) {
        List<FlatVector> read =
            Vector.flatten(segment.read(columns, from, to).columns(), Allocator.HEAP);
        map.add(
            Keys.of(read.subList(0, key.size())),
            RowAddress.of(known.number(), from),
            Sequences.ranks((BytesVector) read.getLast()));
      }
    }
  }

  private boolean isLive(long address) {
    IndexedFile known = files.get(RowAddress.file(address));
    return known != null && known.isLive(RowAddress.position(address));
  }

  /// The rows and tombstones of each of `keys` for which `wanted` is set.
  public Matches find(Keys keys, boolean[] wanted) {
    return map.find(keys, wanted);
  }

  public boolean isTombstone(long address) {
    DataFile file = file(RowAddress.file(address));
    return RowAddress.position(address) >= file.rows() - file.tombstones();
  }

  /// The rows at these addresses, which ascend, in flat vectors.
  public Batch read(List<TableColumn> columns, long[] addresses) {
    var rows = new BatchBuilder(columns.stream().map(TableColumn::type).toList());
    var positions = new IntArrayList();
    for (int i = 0; i < addresses.length; i++) {
      int number = RowAddress.file(addresses[i]);
      positions.add(RowAddress.position(addresses[i]));
      if (i + 1 == addresses.length || RowAddress.file(addresses[i + 1]) != number) {
        Segment segment = segments.open(file(number));
        rows.appendAll(segment.read(columns, positions.elements(), positions.size()));
        positions.clear();
      }
    }
    return rows.build();
  }

  public Map<DataFile, Positions> byFile(long[] addresses) {
    Int2ObjectMap<IntArrayList> lists = new Int2ObjectOpenHashMap<>();
    for (long address : addresses) {
      lists
          .computeIfAbsent(RowAddress.file(address), _ -> new IntArrayList())
          .add(RowAddress.position(address));
    }
    Map<DataFile, Positions> positions = HashMap.newHashMap(lists.size());
    lists.forEach((number, list) -> positions.put(file(number), Positions.of(list.toIntArray())));
    return positions;
  }

  private DataFile file(int number) {
    return requireNonNull(files.get(number)).file();
  }

  /// The size of its files.
  public long bytes() {
    return map.bytes();
  }

  @Override
  public void close() {
    map.close();
  }
}
