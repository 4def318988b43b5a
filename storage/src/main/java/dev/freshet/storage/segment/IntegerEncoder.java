package dev.freshet.storage.segment;

import it.unimi.dsi.fastutil.longs.Long2IntOpenHashMap;
import java.nio.ByteBuffer;
import java.util.Arrays;

/// Writes integers in the [IntegerEncoding] that suits them.
///
/// A frame of reference is the fastest to read, so another encoding must save a quarter of its
/// size.
final class IntegerEncoder {
  private static final double REQUIRED_SHRINKAGE = 0.75;

  /// Shorter runs cost a mispredicted branch every few rows.
  private static final int MIN_AVERAGE_RUN = 8;

  /// A reader decodes a whole dictionary when it opens.
  private static final int MAX_DICTIONARY_ENTRIES = 4096;

  /// What a nested sequence costs beside its values.
  private static final int HEADER_BITS = 26 * Byte.SIZE;

  private IntegerEncoder() {}

  /// The least frame that holds some values.
  private record Frame(long base, long step, int width) {
    static Frame of(long[] values, int count) {
      long min = count == 0 ? 0 : values[0];
      long max = min;
      for (int i = 1; i < count; i++) {
        min = Math.min(min, values[i]);
        max = Math.max(max, values[i]);
      }
      long range = max - min;
      if (range <= 0) {
        return new Frame(min, 1, range == 0 ? 0 : Long.SIZE);
      }
      long step = range;
      for (int i = 0; i < count && step != 1; i++) {
        step = greatestCommonDivisor(values[i] - min, step);
      }
      int width = bits(range / step);
      return new Frame(min, step, width > IntegerEncoding.MAX_FRAME_WIDTH ? Long.SIZE : width);
    }
  }

  static void write(PartBuffer out, long[] values, int count) {
    Frame frame = Frame.of(values, count);
    double budget = REQUIRED_SHRINKAGE * count * frame.width() - HEADER_BITS;
    if (budget <= 0) {
      writeFrame(out, values, count, frame);
      return;
    }
    long[] deltas = new long[count];
    int runs = 1;
    for (int i = 1; i < count; i++) {
      deltas[i] = values[i] - values[i - 1];
      runs += deltas[i] == 0 ? 0 : 1;
    }
    deltas[0] = deltas[1]; // It is never read, and must not widen the frame.
    Frame deltaFrame = Frame.of(deltas, count);
    double deltaBits =
        count * (deltaFrame.width() + (double) frame.width() / IntegerEncoding.DELTA_BLOCK);
    double runBits = (double) runs * (frame.width() + bits(count));

    if (runs <= count / MIN_AVERAGE_RUN && runBits < Math.min(budget, deltaBits)) {
      writeRuns(out, values, count, runs);
    } else if (deltaBits < budget) {
      writeBases(out, values, count);
      writeFrame(out, deltas, count, deltaFrame);
    } else if (!tryDictionary(out, values, count, frame.width(), budget)) {
      writeFrame(out, values, count, frame);
    }
  }

  private static void writeFrame(PartBuffer out, long[] values, int count, Frame frame) {
    if (frame.width() == 0) {
      out.u8(IntegerEncoding.CONSTANT.ordinal()).i64(frame.base());
    } else if (frame.width() == Long.SIZE) {
      ByteBuffer bytes = out.u8(IntegerEncoding.PLAIN.ordinal()).room((long) Long.BYTES * count);
      bytes.asLongBuffer().put(values, 0, count);
      bytes.position(bytes.position() + Long.BYTES * count);
    } else {
      out.u8(IntegerEncoding.FRAME.ordinal()).i64(frame.base()).i64(frame.step());
      pack(out.u8(frame.width()), values, count, frame);
    }
  }

  private static void pack(PartBuffer out, long[] values, int count, Frame frame) {
    int width = frame.width();
    int length = IntegerEncoding.packedBytes(count, width);
    ByteBuffer bytes = out.room(length);
    int end = bytes.position() + length;
    long word = 0;
    int used = 0;
    for (int i = 0; i < count; i++) {
      long distance = values[i] - frame.base();
      long field = frame.step() == 1 ? distance : distance / frame.step();
      word |= field << used;
      used += width;
      if (used >= Long.SIZE) {
        bytes.putLong(word);
        used -= Long.SIZE;
        word = field >>> (width - used);
      }
    }
    bytes.putLong(word).position(end);
  }

  private static void writeRuns(PartBuffer out, long[] values, int count, int runs) {
    long[] ends = new long[runs];
    long[] runValues = new long[runs];
    int run = 0;
    for (int end = 1; end <= count; end++) {
      if (end == count || values[end] != values[end - 1]) {
        ends[run] = end;
        runValues[run++] = values[end - 1];
      }
    }
    out.u8(IntegerEncoding.RUN_LENGTH.ordinal()).u32(runs);
    writeFrame(out, ends, runs, Frame.of(ends, runs)); // Readers search these.
    write(out, runValues, runs);
  }

  private static void writeBases(PartBuffer out, long[] values, int count) {
    long[] bases = new long[Math.ceilDiv(count, IntegerEncoding.DELTA_BLOCK)];
    Arrays.setAll(bases, block -> values[block * IntegerEncoding.DELTA_BLOCK]);
    out.u8(IntegerEncoding.DELTA.ordinal());
    writeFrame(out, bases, bases.length, Frame.of(bases, bases.length));
  }

  /// Writes nothing, and returns false, as soon as the entries are too many to pay.
  private static boolean tryDictionary(
      PartBuffer out, long[] values, int count, int width, double budgetBits) {
    Long2IntOpenHashMap codeOf =
        new Long2IntOpenHashMap(Math.min(count, MAX_DICTIONARY_ENTRIES + 1));
    for (int i = 0; i < count; i++) {
      if (codeOf.put(values[i], 1) == 0) {
        int entries = codeOf.size();
        long size = (long) count * bits(entries - 1) + (long) entries * width;
        if (entries > MAX_DICTIONARY_ENTRIES || size >= budgetBits) {
          return false;
        }
      }
    }
    long[] entries = codeOf.keySet().toLongArray();
    Arrays.sort(entries);
    for (int code = 0; code < entries.length; code++) {
      codeOf.put(entries[code], code);
    }
    long[] codes = new long[count];
    Arrays.setAll(codes, i -> codeOf.get(values[i]));
    out.u8(IntegerEncoding.DICTIONARY.ordinal()).u32(entries.length);
    write(out, entries, entries.length);
    write(out, codes, count);
    return true;
  }

  private static int bits(long value) {
    return Long.SIZE - Long.numberOfLeadingZeros(value);
  }

  private static long greatestCommonDivisor(long a, long b) {
    return b == 0 ? a : greatestCommonDivisor(b, a % b);
  }
}
