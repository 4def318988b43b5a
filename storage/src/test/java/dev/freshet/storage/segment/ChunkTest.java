package dev.freshet.storage.segment;

import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.DictionaryVector;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongVector;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.Vector;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ChunkTest {
  private final ChunkDecoder decoder = new ChunkDecoder();

  @ParameterizedTest
  @EnumSource(ScalarType.class)
  void everyShapeOfAScalarReadsBack(ScalarType type) {
    Random random = new Random(type.ordinal());
    for (IntegerEncoding shape : IntegerEncoding.values()) {
      for (double nullShare : new double[] {0, 0.01, 0.6, 1}) {
        for (int count : new int[] {0, 1, 2, 65, 1500}) {
          assertReadsBack(type, RandomData.values(type, shape, count, nullShare, random), random);
        }
      }
    }
  }

  @Test
  void nestedValuesReadBack() {
    for (int seed = 0; seed < 200; seed++) {
      Random random = new Random(seed);
      Type type = RandomData.type(3, random);
      IntegerEncoding shape = IntegerEncoding.values()[seed % IntegerEncoding.values().length];
      int count = random.nextInt(300);
      assertReadsBack(type, RandomData.values(type, shape, count, seed % 5 * 0.1, random), random);
    }
  }

  @Test
  void repeatedStringsShareOneSortedDictionary() {
    Vector first = readAll(Vector.of(STRING, Arrays.asList("b", null, "a", "b", "b", "a")));
    Vector second = readAll(Vector.of(STRING, Arrays.asList("a", "a", "a", null, "b", null)));
    FlatVector dictionary = ((DictionaryVector) first).dictionary();
    assertThat(Tables.boxed(dictionary)).containsExactly(null, "a", "b");
    assertThat(((DictionaryVector) second).dictionary()).isSameAs(dictionary);
    assertThat(readAll(Vector.of(STRING, List.of("a", "b", "c")))).isInstanceOf(BytesVector.class);
  }

  @Test
  void decimalsComeBackNarrowAtTheirLeastScale() {
    long[] low = {1_500_000_000, 7, -2_250_000_000L};
    boolean[] nulls = {false, true, false};
    for (long[] high : new long[][] {null, {0, 99, -1}}) {
      DecimalVector read = (DecimalVector) readAll(new DecimalVector(3, 9, low, high, nulls));
      assertThat(read.scale()).isEqualTo(2);
      assertThat(read.high()).isNull();
      assertThat(Tables.boxed(read))
          .containsExactly(new BigDecimal("1.5"), null, new BigDecimal("-2.25"));
    }
  }

  @Test
  void floatsWithFewDigitsAreStoredAsSmallIntegers() {
    double[] prices = new Random(1).ints(8000, 0, 1 << 16).mapToDouble(n -> n / 100.0).toArray();
    assertThat(ChunkEncoder.encode(new DoubleVector(prices.length, prices, null)).bytes())
        .isLessThan(2L * prices.length + 100);
  }

  @Test
  void fewStringsAreCopiedWithoutTheOnesBetween() {
    List<String> values = IntStream.range(0, 4000).mapToObj(i -> "value " + i).toList();
    Selection rows = new Selection(new int[] {3, 2000, 3990}, 3);
    Vector read = open(Vector.of(STRING, values)).read(5, rows, Allocator.HEAP);
    assertThat(Tables.boxed(read)).containsExactly("value 8", "value 2005", "value 3995");
    assertThat(((BytesVector) read).data()).hasSizeLessThan(64);
  }

  @Test
  void textIsCompressedAndReadsBack() {
    for (int seed = 0; seed < 12; seed++) {
      Random random = new Random(seed);
      List<Object> values = sentences(3000, seed % 3 * 0.1, random);
      FlatVector vector = Vector.of(STRING, values);
      assertThat(ChunkEncoder.encode(vector).bytes())
          .isLessThan(Summaries.logicalBytes(vector) * 6 / 10);
      assertReadsBack(STRING, values, random);
    }
  }

  @Test
  void aValueThatExpandsFarMoreThanTheRestReadsBack() {
    Random random = new Random(1);
    List<Object> values = sentences(3000, 0, random);
    IntStream.range(0, 300).forEach(i -> values.set(i, "z".repeat(500) + i));
    Selection first = Selection.all(300);
    assertThat(Tables.boxed(open(Vector.of(STRING, values)).read(0, first, Allocator.HEAP)))
        .isEqualTo(values.subList(0, 300));
  }

  @Test
  void randomBytesAreNotCompressed() {
    Random random = new Random(1);
    List<Object> values = new ArrayList<>();
    for (int row = 0; row < 3000; row++) {
      byte[] bytes = new byte[32];
      random.nextBytes(bytes);
      values.add(new Bytes(bytes));
    }
    assertThat(ChunkEncoder.encode(Vector.of(ScalarType.BYTES, values)).bytes())
        .isLessThan(32 * 3000 + 300);
    assertReadsBack(ScalarType.BYTES, values, random);
  }

  @Test
  void aLargeDictionaryIsDecodedOnlyOnceManyRowsAreRead() {
    Random random = new Random(1);
    List<Object> entries = sentences(3000, 0.05, random);
    List<Object> values = random.ints(20_000, 0, entries.size()).mapToObj(entries::get).toList();
    ValueReader reader = open(Vector.of(STRING, values));
    for (int first = 0; first < 2000; first += 500) {
      Vector few = reader.read(first, Selection.all(60), Allocator.HEAP);
      assertThat(few).isInstanceOf(BytesVector.class);
      assertThat(Tables.boxed(few)).isEqualTo(values.subList(first, first + 60));
    }
    Vector all = reader.read(0, Selection.all(values.size()), Allocator.HEAP);
    assertThat(all).isInstanceOf(DictionaryVector.class);
    assertThat(Tables.boxed(all)).isEqualTo(values);
  }

  /// With empty values, zero bytes, and now and then a character that no sample will have.
  private static List<Object> sentences(int count, double nullShare, Random random) {
    List<String> words =
        List.of(
            "the ", "river", " rises", "\0", "a\0b", "über", "水位", "https://", "/", "overflowing ");
    List<Object> values = new ArrayList<>();
    for (int row = 0; row < count; row++) {
      StringBuilder text = new StringBuilder();
      random.ints(random.nextInt(16), 0, words.size()).forEach(i -> text.append(words.get(i)));
      if (random.nextInt(200) == 0) {
        text.appendCodePoint(random.nextInt(0x800));
      }
      values.add(random.nextDouble() < nullShare ? null : text.toString());
    }
    return values;
  }

  @Test
  void noNullsMeansNoMask() {
    Vector read = readAll(new LongVector(INT64, 2, new long[] {1, 2}, new boolean[2]));
    assertThat(((LongVector) read).nulls()).isNull();
  }

  private Vector readAll(FlatVector values) {
    return open(values).read(0, Selection.all(values.size()), Allocator.HEAP);
  }

  private ValueReader open(FlatVector values) {
    List<byte[]> parts = ChunkEncoder.encode(values).parts();
    assertThat(parts).hasSize(ChunkEncoder.partCount(values.type()));
    return decoder.open(
        index -> ByteBuffer.wrap(parts.get(index)).order(ByteOrder.LITTLE_ENDIAN),
        0,
        values.type(),
        values.type());
  }

  private void assertReadsBack(Type type, List<Object> values, Random random) {
    // Taken from a reversed vector, so that ranges are not in order.
    int[] reversed = IntStream.range(0, values.size()).map(i -> values.size() - 1 - i).toArray();
    ValueReader reader =
        open(Vector.of(type, values.reversed()).take(reversed, reversed.length, Allocator.HEAP));
    Scratch scratch = new Scratch();
    for (int trial = 0; trial < 8; trial++) {
      int first = trial == 0 ? 0 : random.nextInt(values.size() + 1);
      int rest = values.size() - first;
      Selection rows = trial == 0 ? Selection.all(rest) : RandomData.selection(rest, random);
      List<Object> expected =
          Arrays.stream(rows.rows(), 0, rows.size()).mapToObj(i -> values.get(first + i)).toList();
      scratch.reset();
      assertThat(Tables.boxed(reader.read(first, rows, scratch)))
          .as("%s", type)
          .isEqualTo(expected);
    }
  }
}
