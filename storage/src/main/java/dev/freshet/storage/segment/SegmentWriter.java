package dev.freshet.storage.segment;

import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Checksums;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/// Writes one segment, little-endian. Each part ends in its own CRC32C, so that a ranged read can be
/// verified, and a column's metadata is fetched only by a query that names the column.
///
///     chunk*           for each row group, for each column: see ChunkEncoder
///     (index sketch)*  for each column: see ColumnIndex and DistinctSketch
///     footer           the Footer's JSON in an Envelope, which has the format version
///     tail             footerLength:u32 "FSEG"
final class SegmentWriter {
  private final String key;
  private final BlobOutput output;
  private final Layout layout;
  private final List<Footer.RowGroup> rowGroups = new ArrayList<>();
  private final List<VectorBuilder> indexes = new ArrayList<>();
  private final List<DistinctSketch> sketches = new ArrayList<>();
  private long bytes;

  SegmentWriter(BlobStore store, String key, Layout layout) {
    this.key = key;
    this.output = store.create(key);
    this.layout = layout;
    for (TableColumn column : layout.columns()) {
      indexes.add(VectorBuilder.of(ColumnIndex.type(column.type())));
      sketches.add(new DistinctSketch());
    }
  }

  /// Adds a row group, given as a chunk for each column.
  void write(Footer.RowGroup rowGroup, List<ChunkEncoder.Chunk> chunks) {
    rowGroups.add(rowGroup);
    for (int i = 0; i < chunks.size(); i++) {
      ChunkEncoder.Chunk chunk = chunks.get(i);
      indexes.get(i).append(ColumnIndex.row(chunk, writeParts(chunk.parts())));
      sketches.get(i).add(chunk.distinct());
    }
  }

  long bytes() {
    return bytes;
  }

  int chunkCount() {
    return rowGroups.size() * indexes.size();
  }

  long retainedBytes() {
    return indexes.stream().mapToLong(index -> index.build().retainedBytes()).sum();
  }

  DataFile finish() {
    List<Footer.Column> columns = new ArrayList<>();
    for (int i = 0; i < indexes.size(); i++) {
      TableColumn column = layout.columns().get(i);
      long[] index = writeParts(ChunkEncoder.encode(indexes.get(i).build()).parts());
      byte[] sketch = Checksums.seal(ByteBuffer.wrap(sketches.get(i).toBytes()));
      columns.add(
          new Footer.Column(column.id(), column.type(), index, writeParts(List.of(sketch))));
    }
    append(new Footer(layout.partitioning(), layout.clustering(), rowGroups, columns).toBytes());
    output.finish();
    return new DataFile(key, rowGroups.stream().mapToLong(Footer.RowGroup::rows).sum(), bytes);
  }

  void discard() {
    output.close();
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
