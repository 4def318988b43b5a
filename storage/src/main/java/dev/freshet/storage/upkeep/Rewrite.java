package dev.freshet.storage.upkeep;

import dev.freshet.storage.catalog.Move;
import dev.freshet.storage.segment.Segment;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.roaringbitmap.RoaringBitmap;

/// Copies the live rows of some pieces into new files, under the table's layout and with their
/// hidden columns. It commits nothing.
final class Rewrite {
  /// Positions that went to the writer one after another.
  private record Taken(DataFile file, int[] positions) {}

  private final Segments segments;
  private final Entity.Table table;
  private final Sizes sizes;
  private final List<TableColumn> columns;
  private final TableWriter writer;
  private final List<Taken> taken = new ArrayList<>();

  private Rewrite(Segments segments, Entity.Table table, List<Piece> pieces, Sizes sizes) {
    this.segments = segments;
    this.table = table;
    this.sizes = sizes;
    Layout layout = table.layout();
    List<TableColumn> hidden = hiddenColumns(segments, layout, pieces);
    this.columns = new ArrayList<>(layout.columns());
    columns.addAll(hidden);
    this.writer =
        new TableWriter(segments.store(), table.name().dataset(), layout, hidden).trackRows();
  }

  static Move of(Segments segments, Entity.Table table, List<Piece> pieces, Sizes sizes) {
    Rewrite rewrite = new Rewrite(segments, table, pieces, sizes);
    try {
      rewrite.copyAll(pieces);
      return rewrite.finish();
    } finally {
      rewrite.writer.abort();
    }
  }

  private static List<TableColumn> hiddenColumns(
      Segments segments, Layout layout, List<Piece> pieces) {
    Set<TableColumn> found = new HashSet<>();
    pieces.stream()
        .map(Piece::file)
        .distinct()
        .forEach(file -> found.addAll(segments.open(file).hiddenColumns()));
    if (pieces.stream().noneMatch(piece -> piece.partition().equals(Shape.TOMBSTONES))) {
      found.remove(HiddenColumns.TOMBSTONE_TIME);
    }
    Partitioning partitioning = layout.partitioning();
    if (partitioning != null && partitioning.byIngestionTime()) {
      // Left to itself, the writer would say that the rows have just arrived.
      found.add(HiddenColumns.INGESTION_TIME);
    }
    return HiddenColumns.STORED.stream().filter(found::contains).toList();
  }

  /// Goes some partitions at a time, so that the writer's buffer does not fill in the middle of
  /// each. Within those it goes by file, so that a row group is opened once for all its pieces.
  private void copyAll(List<Piece> pieces) {
    boolean keepsPartitions = pieces.getFirst().shape().follows(table.layout());
    Map<DataFile, RoaringBitmap> slice = new LinkedHashMap<>();
    long weight = 0;
    String partition = "";
    for (Piece piece : pieces.stream().sorted(Comparator.comparing(Piece::partition)).toList()) {
      if (keepsPartitions && weight >= sizes.step() / 8 && !piece.partition().equals(partition)) {
        slice.forEach(this::copy);
        slice.clear();
        writer.flush();
        weight = 0;
      }
      slice
          .computeIfAbsent(piece.file(), _ -> new RoaringBitmap())
          .add((long) piece.from(), (long) piece.to());
      weight += piece.weight();
      partition = piece.partition();
    }
    slice.forEach(this::copy);
  }

  private void copy(DataFile file, RoaringBitmap wanted) {
    int[] positions = Positions.wrap(wanted).minus(table.deleted(file)).toArray();
    Segment segment = segments.open(file);
    for (int from = 0; from < positions.length; from += Batch.ROWS) {
      int[] some =
          Arrays.copyOfRange(positions, from, Math.min(from + Batch.ROWS, positions.length));
      writer.append(segment.read(columns, some, some.length));
      if (writer.retainedBytes() >= sizes.bufferBytes()) {
        writer.flush();
      }
    }
    taken.add(new Taken(file, positions));
  }

  private Move finish() {
    List<DataFile> files = writer.finish();
    long[] addresses = writer.addresses();
    List<Move.Source> sources = new ArrayList<>();
    int from = 0;
    for (Taken part : taken) {
      int to = from + part.positions().length;
      sources.add(
          new Move.Source(part.file(), part.positions(), Arrays.copyOfRange(addresses, from, to)));
      from = to;
    }
    return new Move(table.layout(), sources, files);
  }
}
