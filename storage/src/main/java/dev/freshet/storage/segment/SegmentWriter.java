package dev.freshet.storage.segment;

import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Checksums;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.VectorBuilder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Writes one segment, little-endian. Each part ends in its own CRC32C, so that a ranged read can be
/// verified, and a column's metadata is fetched only by a query that names the column.
///
///     chunk*           for each row group, for each column: see ChunkEncoder
///     (index sketch)*  for each column: see ColumnIndex and DistinctSketch
///     footer           the Footer's JSON in an Envelope, which has the format version
///     tail             footerLength:u32 "FSEG"
final class SegmentWriter {
  private static final long MAX_BYTES = 256 << 20;

  /// Bounds the indexes, which stay in memory until their segment ends.
  private static final int MAX_INDEX_ROWS = 1 << 15;

  /// Keeps a position within an int, however well the rows compress.
  private static final int MAX_ROWS = 1 << 30;

  private static final long[] NO_PARTS = {};

  private final String key;
  private final BlobOutput output;
  private final Layout layout;
  private final List<TableColumn> columns;
  private final List<Footer.Range> ranges = new ArrayList<>();
  private final IntArrayList rangesInGroups = new IntArrayList();
  private final List<VectorBuilder> indexes = new ArrayList<>();
  private final List<DistinctSketch> sketches = new ArrayList<>();
  private long bytes;
  private int rows;
  private int tombstones;

  /// Takes the layout's columns followed by the hidden ones.
  SegmentWriter(BlobStore store, String key, Layout layout, List<TableColumn> columns) {
    this.key = key;
    this.output = store.create(key);
    this.layout = layout;
    this.columns = columns;
    for (TableColumn column : columns) {
      indexes.add(VectorBuilder.of(ColumnIndex.type(column.type())));
      sketches.add(new DistinctSketch());
    }
  }

  /// Adds a row group, given as its ranges and a chunk for each column.
  void write(List<Footer.Range> group, List<ChunkEncoder.Chunk> chunks) {
    ranges.addAll(group);
    rangesInGroups.add(group.size());
    boolean ordinary = !group.getFirst().holdsTombstones();
    int size = group.stream().mapToInt(Footer.Range::rows).sum();
    rows += ordinary ? size : 0;
    tombstones += ordinary ? 0 : size;
    for (int i = 0; i < chunks.size(); i++) {
      ChunkEncoder.Chunk chunk = chunks.get(i);
      describe(indexes.get(i), group, chunk, writeParts(chunk.parts()));
      if (ordinary && !HiddenColumns.isHidden(columns.get(i))) {
        sketches.get(i).add(chunk.distinct());
      }
    }
  }

  /// The position that the next row will have.
  int position() {
    return rows + tombstones;
  }

  boolean hasTombstones() {
    return tombstones > 0;
  }

  boolean isFull() {
    return bytes >= MAX_BYTES
        || ranges.size() * columns.size() >= MAX_INDEX_ROWS
        || position() >= MAX_ROWS;
  }

  long retainedBytes() {
    return indexes.stream().mapToLong(index -> index.build().retainedBytes()).sum();
  }

  DataFile finish() {
    List<Footer.Column> described = new ArrayList<>();
    for (int i = 0; i < columns.size(); i++) {
      TableColumn column = columns.get(i);
      long[] index = writeParts(ChunkEncoder.encode(indexes.get(i).build()).parts());
      long[] sketch =
          HiddenColumns.isHidden(column)
              ? NO_PARTS
              : writeParts(List.of(Checksums.seal(ByteBuffer.wrap(sketches.get(i).toBytes()))));
      described.add(new Footer.Column(column.id(), column.type(), index, sketch));
    }
    int[] groups = rangesInGroups.toIntArray();
    append(
        new Footer(layout.partitioning(), layout.clustering(), ranges, groups, described)
            .toBytes());
    output.finish();
    return new DataFile(key, position(), bytes, tombstones);
  }

  void discard() {
    output.close();
  }

  private static void describe(
      VectorBuilder index, List<Footer.Range> group, ChunkEncoder.Chunk chunk, long[] bounds) {
    if (group.size() == 1) {
      index.append(ColumnIndex.row(chunk.values(), chunk.distinct(), bounds));
      return;
    }
    int from = 0;
    for (Footer.Range range : group) {
      int first = from;
      int[] positions = new int[range.rows()];
      Arrays.setAll(positions, row -> first + row);
      FlatVector values = chunk.values().take(positions, positions.length, Allocator.HEAP);
      index.append(ColumnIndex.row(values, values, first == 0 ? bounds : NO_PARTS));
      from += range.rows();
    }
  }

  /// Returns the offset of each part, then the end of the last.
  private long[] writeParts(List<byte[]> parts) {
    long[] bounds = new long[parts.size() + 1];
    bounds[0] = bytes;
    for (int i = 0; i < parts.size(); i++) {
      append(parts.get(i));
      bounds[i + 1] = bytes;
    }
    return bounds;
  }

  private void append(byte[] content) {
    output.write(content);
    bytes += content.length;
  }
}
