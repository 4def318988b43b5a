package dev.freshet.storage.segment;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Checksums;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.StructVector;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/// Reads a segment from end to end, verifying every byte.
public final class WholeSegment {
  private static final long RUN_BYTES = 8 << 20;

  private WholeSegment() {}

  /// Gives the file's bytes in order, each only once it is verified.
  public static void read(BlobStore store, DataFile file, Consumer<byte[]> verified) {
    Blob blob = store.open(file.key());
    if (blob.size() != file.bytes()) {
      throw Checksums.damaged(file.key(), file.bytes() + " bytes", blob.size());
    }
    long[] bounds = bounds(file.key(), blob);
    for (int from = 0; from < bounds.length - 1; ) {
      int to = from + 1;
      while (to < bounds.length - 1 && bounds[to + 1] - bounds[from] <= RUN_BYTES) {
        to++;
      }
      verified.accept(
          FetchedParts.verified(file.key(), blob, Arrays.copyOfRange(bounds, from, to + 1)));
      from = to;
    }
    verified.accept(
        blob.read(bounds[bounds.length - 1], Footer.TAIL_BYTES).toArray(ValueLayout.JAVA_BYTE));
  }

  /// Parts lie end to end, from the start of the file to its tail. The footer is the last.
  private static long[] bounds(String key, Blob blob) {
    Footer footer = Footer.read(key, blob);
    ChunkDecoder decoder = new ChunkDecoder();
    int ranges = footer.ranges().size();
    LongStream.Builder all = LongStream.builder().add(0).add(blob.size() - Footer.TAIL_BYTES);
    for (Footer.Column column : footer.columns()) {
      ByteBuffer run = ByteBuffer.wrap(FetchedParts.verified(key, blob, column.index()));
      Type type = ColumnIndex.type(column.type());
      ValueReader rows = decoder.open(FetchedParts.parts(run, column.index()), 0, type, type);
      ColumnIndex index =
          ColumnIndex.of(
              (StructVector) rows.read(0, Selection.all(ranges), Allocator.HEAP), ranges);
      Stream.concat(
              IntStream.range(0, ranges).mapToObj(index::bounds),
              Stream.of(column.index(), column.sketch()))
          .flatMapToLong(LongStream::of)
          .forEach(all);
    }
    return all.build().sorted().distinct().toArray();
  }
}
