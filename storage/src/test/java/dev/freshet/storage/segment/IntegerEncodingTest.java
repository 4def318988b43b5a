package dev.freshet.storage.segment;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Selection;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class IntegerEncodingTest {
  @ParameterizedTest
  @EnumSource(IntegerEncoding.class)
  void eachEncodingIsChosenForItsDataAndReadsBack(IntegerEncoding encoding) {
    for (int seed = 0; seed < 20; seed++) {
      Random random = new Random(seed);
      long[] values = RandomData.suitedTo(encoding, 1000 + random.nextInt(9000), random);
      assertThat(roundTrip(values, random)).as("seed %d", seed).isEqualTo(encoding);
    }
  }

  @Test
  void everyWidthAndStepReadsBack() {
    Random random = new Random(1);
    for (int width = 1; width <= Long.SIZE; width++) {
      for (long step : new long[] {1, 60}) {
        int shift = Long.SIZE - width;
        long base = random.nextInt();
        long[] values = random.longs(700).map(bits -> base + step * (bits >>> shift)).toArray();
        IntegerEncoding chosen = roundTrip(values, random);
        if (width <= IntegerEncoding.MAX_FRAME_WIDTH) {
          assertThat(chosen).as("width %d", width).isEqualTo(IntegerEncoding.FRAME);
        }
      }
    }
  }

  @Test
  void extremesReadBackAtEveryLength() {
    long[] edges = {Long.MIN_VALUE, Long.MIN_VALUE + 1, -1, 0, 1, Long.MAX_VALUE};
    Random random = new Random(2);
    for (int count = 0; count < 200; count++) {
      long first = edges[random.nextInt(edges.length)];
      long second = edges[random.nextInt(edges.length)];
      roundTrip(random.ints(count, 0, edges.length).mapToLong(i -> edges[i]).toArray(), random);
      roundTrip(random.ints(count, 0, 2).mapToLong(i -> i == 0 ? first : second).toArray(), random);
      roundTrip(LongStream.range(0, count).map(i -> Long.MAX_VALUE - 50 + i).toArray(), random);
    }
  }

  private static IntegerEncoding roundTrip(long[] values, Random random) {
    PartBuffer out = new PartBuffer();
    IntegerEncoder.write(out, values, values.length);
    ByteBuffer in = out.written().order(ByteOrder.LITTLE_ENDIAN);
    IntegerReader reader = IntegerReader.open(in, values.length);
    assertThat(in.remaining()).isZero();
    assertThat(reader.range(0, values.length, Allocator.HEAP)).isEqualTo(values);

    Scratch scratch = new Scratch();
    for (int trial = 0; trial < 12; trial++) {
      int first = random.nextInt(values.length + 1);
      Selection rows = RandomData.selection(values.length - first, random);
      long[] expected =
          Arrays.stream(rows.rows(), 0, rows.size()).mapToLong(i -> values[first + i]).toArray();
      scratch.reset();
      assertThat(Arrays.copyOf(reader.read(first, rows, scratch), rows.size())).isEqualTo(expected);
    }
    return IntegerEncoding.values()[in.get(0)];
  }
}
