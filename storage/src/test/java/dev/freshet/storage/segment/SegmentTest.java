package dev.freshet.storage.segment;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.FLOAT64;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.NUMERIC;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.blob.Envelope;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.RowSorter;
import dev.freshet.storage.vector.SortKey;
import dev.freshet.storage.vector.Vector;
import java.lang.foreign.MemorySegment;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class SegmentTest {
  private static final Layout SMALL = Tables.plain(STRING, new ArrayType(INT64));

  private BlobStore store;
  private Segments segments;

  @BeforeEach
  void openStore(@TempDir Path directory) {
    store = new DirectoryStore(directory);
    segments = new Segments(store);
  }

  @ParameterizedTest
  @EnumSource(mode = EnumSource.Mode.EXCLUDE, names = "JSON")
  void boundsAreTheLeastAndGreatestValues(ScalarType type) {
    Random random = new Random(type.ordinal());
    for (IntegerEncoding shape : IntegerEncoding.values()) {
      List<Object> values = RandomData.values(type, shape, 300, 0.2, random);
      FlatVector present = Vector.of(type, values.stream().filter(Objects::nonNull).toList());
      int[] order =
          RowSorter.sort(
              new Batch(present.size(), List.of(present)), List.of(SortKey.ascending(0)));
      ColumnStatistics statistics = statistics(type, values.toArray());
      assertThat(statistics.min().compare(0, present, order[0])).isZero();
      assertThat(statistics.max().compare(0, present, order[order.length - 1])).isZero();
      assertThat(statistics.nullCount()).containsExactly(values.size() - present.size());
    }
  }

  @Test
  void boundsAreNullWhereNoneIsKnown() {
    for (ColumnStatistics statistics :
        List.of(
            statistics(INT64, null, null),
            statistics(STRING, "a", "z".repeat(1000)),
            statistics(new ArrayType(INT64), List.of(1L)))) {
      assertThat(Tables.row(statistics.min().get(0), statistics.max().get(0))).containsOnlyNulls();
    }
  }

  @Test
  void sumsAreExactOrAbsent() {
    assertThat(statistics(INT64, Long.MAX_VALUE, null, Long.MAX_VALUE, -4L).sum().get(0))
        .isEqualTo(new BigDecimal("18446744073709551610"));
    BigDecimal huge = new BigDecimal("6" + "0".repeat(28));
    BigDecimal small = new BigDecimal("-1.25");
    assertThat(statistics(NUMERIC, small, small).sum().get(0)).isEqualTo(new BigDecimal("-2.5"));
    assertThat(statistics(NUMERIC, huge, small).sum().get(0)).isEqualTo(huge.add(small));
    assertThat(statistics(NUMERIC, huge, huge).sum().get(0)).isNull();
    assertThat(statistics(FLOAT64, 0.5, null, 2.0).sum().get(0)).isEqualTo(2.5);
    assertThat(statistics(STRING, "1").sum().get(0)).isNull();
  }

  @Test
  void logicalBytesAreBigQuerys() {
    assertThat(statistics(STRING, "é", null, "").logicalBytes()).containsExactly(4 + 2);
    Type struct = StructType.anonymous(List.of(BOOL, NUMERIC, new ArrayType(FLOAT64)));
    assertThat(
            statistics(struct, Tables.row(true, BigDecimal.ONE, List.of(1.0, 2.0)), null)
                .logicalBytes())
        .containsExactly(1 + 16 + 2 * 8);
  }

  @Test
  void distinctValuesAreCountedAcrossFiles() {
    Layout layout = Tables.plain(INT64, STRING);
    List<DataFile> files = new ArrayList<>();
    for (long start : new long[] {0, 10_000}) {
      List<List<Object>> rows =
          LongStream.range(start, start + 20_000)
              .mapToObj(i -> Tables.row(i, i % 8 == 0 ? null : "s" + i % 8))
              .toList();
      files.addAll(Tables.write(store, layout, rows));
    }
    assertThat(segments.distinctValues(files, layout.columns().get(0))).isBetween(28_000L, 32_000L);
    assertThat(segments.distinctValues(files, layout.columns().get(1))).isEqualTo(7);
    assertThat(segments.distinctValues(List.of(), layout.columns().get(1))).isZero();
  }

  @Test
  void whatASegmentLacksReadsAsNull() {
    StructType.Field a = new StructType.Field("a", new ArrayType(INT64));
    StructType.Field b = new StructType.Field("b", STRING);
    Layout old = Tables.plain(new StructType(List.of(a, b)));
    Segment segment =
        segments.open(
            Tables.write(store, old, List.of(Tables.row(Tables.row(List.of(1L), "x")))).getFirst());

    StructType changed = new StructType(List.of(b, new StructType.Field("c", DATE), a));
    List<TableColumn> columns = Tables.columns(changed, changed, NUMERIC);
    assertThat(Tables.read(segment, columns))
        .containsExactly(Tables.row(Tables.row("x", null, List.of(1L)), null, null));
    assertThat(segment.statistics(columns.get(2)).nullCount()).containsExactly(1);
    assertThat(segment.statistics(columns.get(2)).min().get(0)).isNull();
    assertThatThrownBy(() -> Tables.read(segment, Tables.columns(INT64)))
        .hasMessageContaining("reading a stored STRUCT");
  }

  @Test
  void widenedColumnsConvertTheirValuesAndBounds() {
    Layout old = Tables.plain(INT64, INT64, INT64, NUMERIC, NUMERIC, DATE, new ArrayType(INT64));
    BigDecimal half = new BigDecimal("0.5");
    LocalDate day = LocalDate.of(2024, 2, 29);
    List<Object> nulls = Tables.row(null, null, null, null, null, null, List.of());
    List<Object> values = Tables.row(7L, 7L, 7L, half, half, day, List.of(7L));
    Segment segment = segments.open(Tables.write(store, old, List.of(values, nulls)).getFirst());

    Type big = ScalarType.BIGNUMERIC;
    List<TableColumn> wide =
        Tables.columns(
            NUMERIC, FLOAT64, big, big, FLOAT64, ScalarType.DATETIME, new ArrayType(FLOAT64));
    BigDecimal seven = new BigDecimal(7);
    List<Object> widened =
        Tables.row(seven, 7.0, seven, half, 0.5, day.atStartOfDay(), List.of(7.0));
    assertThat(Tables.read(segment, wide)).containsExactly(widened, nulls);
    assertThat(wide.stream().limit(6).map(column -> segment.statistics(column).max().get(0)))
        .isEqualTo(widened.subList(0, 6));
    assertThatThrownBy(() -> Tables.read(segment, Tables.columns(STRING)))
        .hasMessageContaining("reading a stored INT64 as STRING");
  }

  @Test
  void damageToAnyByteIsReportedWithTheObject() {
    DataFile file = writeSmall();
    byte[] intact = store.read(file.key()).orElseThrow();
    for (int i = 0; i < intact.length; i++) {
      byte[] damaged = intact.clone();
      damaged[i] = (byte) (damaged[i] ^ (1 << (i % 8)));
      assertThatThrownBy(() -> readEverything(file, damaged))
          .as("byte %d", i)
          .isInstanceOf(FreshetException.class)
          .hasMessageContainingAll(file.key(), "is damaged: expected", "found");
    }
  }

  @Test
  void truncationIsReported() {
    DataFile file = writeSmall();
    byte[] intact = store.read(file.key()).orElseThrow();
    for (int length : new int[] {0, 5, intact.length / 2, intact.length - 1}) {
      assertThatThrownBy(() -> readEverything(file, Arrays.copyOf(intact, length)))
          .hasMessageEndingWith("expected " + intact.length + " bytes, found " + length);
    }
  }

  @Test
  void newerFormatIsRefusedAsSuch() {
    byte[] footer = new Envelope("FSEG", 4).wrap(new byte[] {'?'});
    ByteBuffer bytes = ByteBuffer.allocate(footer.length + 8).order(ByteOrder.LITTLE_ENDIAN);
    bytes.put(footer).putInt(footer.length).put("FSEG".getBytes(US_ASCII));
    assertThatThrownBy(() -> readEverything(new DataFile("new", 1, bytes.limit()), bytes.array()))
        .hasMessage(
            "Stored object new is too new: it has format version 4, and this release reads up to"
                + " 3");
  }

  private DataFile writeSmall() {
    return Tables.write(store, SMALL, List.of(Tables.row("a", List.of(1L, 2L)))).getFirst();
  }

  private static void readEverything(DataFile file, byte[] content) {
    Blob blob =
        new Blob() {
          @Override
          public long size() {
            return content.length;
          }

          @Override
          public MemorySegment read(long offset, long length) {
            return MemorySegment.ofArray(content).asSlice(offset, length);
          }
        };
    Segment segment =
        new Segment(file, blob, new MappedParts(file.key(), blob, () -> blob), new ChunkDecoder());
    Tables.read(segment, SMALL.columns());
    SMALL.columns().forEach(column -> assertThat(segment.sketch(column)).isPresent());
  }

  private ColumnStatistics statistics(Type type, Object... values) {
    Layout layout = Tables.plain(type);
    List<List<Object>> rows = Arrays.stream(values).map(Collections::singletonList).toList();
    DataFile file = Tables.write(store, layout, rows).getFirst();
    return segments.open(file).statistics(layout.columns().getFirst());
  }
}
