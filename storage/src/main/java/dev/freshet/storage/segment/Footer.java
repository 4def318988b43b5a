package dev.freshet.storage.segment;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.Checksums;
import dev.freshet.storage.blob.Envelope;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.StoredJson;
import dev.freshet.storage.type.Type;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a segment holds, stored as JSON near its end.
///
/// @param partitioning what the rows were partitioned by when they were written
/// @param clustering the ids of the columns that each range is sorted by
/// @param ranges the partition directory, in the order of the rows. Tombstones come last.
/// @param rangesInGroups how many ranges each row group has. Version 1 lacks it: each has one.
record Footer(
    @Nullable Partitioning partitioning,
    List<Integer> clustering,
    @JsonAlias("rowGroups") List<Range> ranges,
    int @Nullable [] rangesInGroups,
    List<Column> columns) {
  private static final String MAGIC = "FSEG";
  private static final int FORMAT_VERSION = 3;
  private static final Envelope ENVELOPE = new Envelope(MAGIC, FORMAT_VERSION);
  static final int TAIL_BYTES = Integer.BYTES + MAGIC.length();

  /// The rows of one partition in one row group.
  record Range(int rows, String partition) {
    boolean holdsTombstones() {
      return partition.equals(Partitions.TOMBSTONES);
    }
  }

  /// A column, with the bounds of the parts of its [ColumnIndex] and of its [DistinctSketch]. A
  /// hidden column has no sketch, and so no bounds for it.
  record Column(int id, Type type, long[] index, long[] sketch) {}

  /// The footer and the tail that leads to it.
  byte[] toBytes() {
    byte[] document = ENVELOPE.wrap(StoredJson.write(this));
    return ByteBuffer.allocate(document.length + TAIL_BYTES)
        .order(ByteOrder.LITTLE_ENDIAN)
        .put(document)
        .putInt(document.length)
        .put(MAGIC.getBytes(US_ASCII))
        .array();
  }

  static Footer read(String key, Blob blob) {
    long end = blob.size() - TAIL_BYTES;
    if (end < 0) {
      throw Checksums.damaged(key, "a segment", blob.size() + " bytes");
    }
    byte[] tail = blob.read(end, TAIL_BYTES).toArray(ValueLayout.JAVA_BYTE);
    String magic = new String(tail, Integer.BYTES, MAGIC.length(), US_ASCII);
    if (!magic.equals(MAGIC)) {
      throw Checksums.damaged(key, "the mark " + MAGIC + " at its end", magic);
    }
    int length = ByteBuffer.wrap(tail).order(ByteOrder.LITTLE_ENDIAN).getInt();
    if (length < 0 || length > end) {
      throw Checksums.damaged(key, "a footer of at most " + end + " bytes", length);
    }
    byte[] document = blob.read(end - length, length).toArray(ValueLayout.JAVA_BYTE);
    return StoredJson.read(key, ENVELOPE.unwrap(key, end - length, document), Footer.class);
  }
}
