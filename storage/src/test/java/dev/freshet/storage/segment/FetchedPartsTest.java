package dev.freshet.storage.segment;

import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.blob.DiskCache;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import java.lang.foreign.MemorySegment;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Phaser;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/// Segments that are read by range, through the disk cache.
class FetchedPartsTest {
  private static final Layout LAYOUT = Tables.plain(INT64, STRING, new ArrayType(INT64));
  private static final List<List<Object>> ROWS =
      LongStream.range(0, 100).mapToObj(i -> Tables.row(i, "row " + i, List.of(i, -i))).toList();

  @TempDir Path cacheFolder;

  private final AtomicInteger reads = new AtomicInteger();
  private volatile Runnable beforeRead = () -> {};
  private volatile boolean garbles;
  private BlobStore store;
  private DataFile file;

  @BeforeEach
  void write(@TempDir Path directory) {
    store = new DirectoryStore(directory);
    file = Tables.write(store, LAYOUT, ROWS).getFirst();
  }

  @ParameterizedTest
  @EnumSource(ScalarType.class)
  void everyEncodingReadsTheSameColdAndCached(ScalarType type) {
    Layout layout = Tables.plain(type);
    Random random = new Random(type.ordinal());
    for (IntegerEncoding shape : IntegerEncoding.values()) {
      List<Object> values = RandomData.values(type, shape, 300, 0.2, random);
      file =
          Tables.write(store, layout, values.stream().map(value -> Tables.row(value)).toList())
              .getFirst();
      List<List<Object>> mapped = Tables.read(new Segments(store).open(file), layout.columns());
      Segment fetched = open(1 << 20);
      assertThat(Tables.read(fetched, layout.columns())).isEqualTo(mapped);
      assertThat(Tables.read(fetched, layout.columns())).isEqualTo(mapped);
    }
  }

  @Test
  void aColumnTakesOneReadForItsIndexAndOneForEachChunkUntilCached() {
    assertThat(readsToScan(open(1 << 20))).isEqualTo(6);
    assertThat(readsToScan(open(1 << 20))).isZero();
    assertThat(readsToScan(open(0))).isEqualTo(6);
  }

  @Test
  @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
  void requestedChunksTravelTogether() {
    Segment segment = open(1 << 20);
    Phaser allInFlight = new Phaser(LAYOUT.columns().size());
    beforeRead = allInFlight::arriveAndAwaitAdvance;
    List<Supplier<ChunkReader>> requests =
        LAYOUT.columns().stream().map(column -> segment.request(0, column)).toList();
    assertThat(requests).allMatch(request -> request.get().bytes(1) > 0);
    assertThat(allInFlight.getPhase()).isEqualTo(2);
  }

  @Test
  void garbledBytesAreAnErrorEveryTimeAndAreNotKept() {
    for (int cacheBytes : new int[] {0, 1 << 20}) {
      Segment segment = open(cacheBytes);
      segment.statistics(LAYOUT.columns().getFirst());
      garbles = true;
      assertThatThrownBy(() -> segment.request(0, LAYOUT.columns().getFirst()).get())
          .hasMessageContainingAll(file.key(), "damaged");
      garbles = false;
      assertThat(readsToScan(segment)).isEqualTo(5);
    }
    Segment uncached = open(0);
    readsToScan(uncached);
    garbles = true;
    assertThatThrownBy(() -> readsToScan(uncached)).hasMessageContaining("damaged");
  }

  private int readsToScan(Segment segment) {
    reads.set(0);
    assertThat(Tables.read(segment, LAYOUT.columns())).containsExactlyInAnyOrderElementsOf(ROWS);
    return reads.get();
  }

  private Segment open(long cacheBytes) {
    Blob blob = new Distant(store.open(file.key()));
    Parts parts = new FetchedParts(file.key(), blob, new DiskCache(cacheFolder, cacheBytes));
    return new Segment(file, blob, parts, new ChunkDecoder());
  }

  private final class Distant implements Blob {
    private final Blob blob;

    Distant(Blob blob) {
      this.blob = blob;
    }

    @Override
    public long size() {
      return blob.size();
    }

    @Override
    public MemorySegment read(long offset, long length) {
      reads.incrementAndGet();
      beforeRead.run();
      byte[] bytes = blob.read(offset, length).toArray(JAVA_BYTE);
      if (garbles) {
        bytes[0] ^= 1;
      }
      return MemorySegment.ofArray(bytes);
    }
  }
}
