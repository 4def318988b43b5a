package dev.freshet.storage.vector;

import com.fasterxml.jackson.databind.ObjectMapper;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/// A batch as bytes, for sending between nodes of one version. Little-endian.
///
///     batch   rows:i32 typeLength:i32 type:json vector*     the type is a STRUCT of the columns
///     vector  hasNulls:u8 [isNull:u8[rows]] values
///     values  i64[rows] | f64[rows] | scale:u8 wide:u8 low:i64[rows] [high:i64[rows]]
///             | ends:i32[rows] (u8[] | vector) | vector*
public final class BatchCodec {
  private static final ObjectMapper JSON = new ObjectMapper();

  private ByteBuffer out = ByteBuffer.allocate(0);

  private BatchCodec() {}

  public static byte[] encode(Batch batch) {
    BatchCodec codec = new BatchCodec();
    List<FlatVector> columns = batch.columns().stream().map(BatchCodec::compact).toList();
    try {
      byte[] type = JSON.writeValueAsBytes(StructType.anonymous(batch.types()));
      long bytes = 8L + type.length + columns.stream().mapToLong(BatchCodec::likelyBytes).sum();
      codec.room(bytes).putInt(batch.size()).putInt(type.length).put(type);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    columns.forEach(codec::write);
    return Arrays.copyOf(codec.out.array(), codec.out.position());
  }

  /// The same values with their ranges end to end, copied only if they are not already.
  private static FlatVector compact(Vector vector) {
    return switch (vector) {
      case LongVector _, DoubleVector _, DecimalVector _ -> (FlatVector) vector;
      case BytesVector bytes when liesEndToEnd(bytes) -> bytes;
      default -> vector.copy();
    };
  }

  private static boolean liesEndToEnd(BytesVector bytes) {
    int last = bytes.size() - 1;
    return last >= 0
        && bytes.nulls() == null
        && bytes.starts()[0] == 0
        && Arrays.equals(bytes.starts(), 1, last + 1, bytes.ends(), 0, last);
  }

  /// Enough room for most vectors, so that the output seldom has to grow.
  private static long likelyBytes(FlatVector vector) {
    int rows = vector.size();
    long text = vector instanceof BytesVector bytes && rows > 0 ? bytes.ends()[rows - 1] : 0;
    return 3 + 9L * rows + text;
  }

  /// The number of rows in an encoded batch.
  public static int rowCount(byte[] bytes) {
    return ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN).getInt();
  }

  public static Batch decode(byte[] bytes) {
    ByteBuffer in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    int rows = in.getInt();
    try {
      StructType type = (StructType) JSON.readValue(readBytes(in, in.getInt()), Type.class);
      return new Batch(rows, List.<Vector>copyOf(readFields(in, type, rows)));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// Writes a vector whose ranges lie end to end.
  private void write(FlatVector vector) {
    int rows = vector.size();
    boolean[] nulls = vector.nulls();
    room(1L + rows).put((byte) (nulls == null ? 0 : 1));
    for (int row = 0; nulls != null && row < rows; row++) {
      out.put((byte) (nulls[row] ? 1 : 0));
    }
    switch (vector) {
      case LongVector longs -> writeLongs(longs.values(), rows);
      case DoubleVector doubles -> {
        room(8L * rows);
        advance(out, 8 * rows).asDoubleBuffer().put(doubles.values(), 0, rows);
      }
      case DecimalVector decimals -> {
        long[] high = decimals.high();
        room(2).put((byte) decimals.scale()).put((byte) (high == null ? 0 : 1));
        writeLongs(decimals.low(), rows);
        if (high != null) {
          writeLongs(high, rows);
        }
      }
      case BytesVector bytes -> {
        int length = writeEnds(bytes.ends(), rows);
        room(length).put(bytes.data(), 0, length);
      }
      case ArrayVector arrays -> {
        writeEnds(arrays.ends(), rows);
        write(arrays.elements());
      }
      case StructVector structs -> structs.fields().forEach(this::write);
    }
  }

  private static FlatVector read(ByteBuffer in, Type type, int rows) {
    boolean[] nulls = in.get() == 0 ? null : new boolean[rows];
    for (int row = 0; nulls != null && row < rows; row++) {
      nulls[row] = in.get() != 0;
    }
    return switch (type) {
      case ScalarType.FLOAT64 -> {
        double[] values = new double[rows];
        advance(in, 8 * rows).asDoubleBuffer().get(values);
        yield new DoubleVector(rows, values, nulls);
      }
      case ScalarType.NUMERIC -> {
        int scale = in.get();
        boolean wide = in.get() != 0;
        long[] low = readLongs(in, rows);
        yield new DecimalVector(rows, scale, low, wide ? readLongs(in, rows) : null, nulls);
      }
      case ScalarType scalar when scalar.isHeldAsBytes() -> {
        int[] offsets = readOffsets(in, rows);
        byte[] data = readBytes(in, offsets[rows]);
        yield new BytesVector(scalar, rows, data, offsets, ends(offsets), nulls);
      }
      case ScalarType scalar -> new LongVector(scalar, rows, readLongs(in, rows), nulls);
      case ArrayType array -> {
        int[] offsets = readOffsets(in, rows);
        FlatVector elements = read(in, array.element(), offsets[rows]);
        yield new ArrayVector(array, rows, elements, offsets, ends(offsets), nulls);
      }
      case StructType struct -> new StructVector(struct, rows, readFields(in, struct, rows), nulls);
    };
  }

  private static List<FlatVector> readFields(ByteBuffer in, StructType type, int rows) {
    return type.fields().stream().map(field -> read(in, field.type(), rows)).toList();
  }

  private void writeLongs(long[] values, int count) {
    room(8L * count);
    advance(out, 8 * count).asLongBuffer().put(values, 0, count);
  }

  private static long[] readLongs(ByteBuffer in, int count) {
    long[] values = new long[count];
    advance(in, 8 * count).asLongBuffer().get(values);
    return values;
  }

  /// Returns the last end: the length of what the ranges point into.
  private int writeEnds(int[] ends, int rows) {
    room(4L * rows);
    advance(out, 4 * rows).asIntBuffer().put(ends, 0, rows);
    return rows == 0 ? 0 : ends[rows - 1];
  }

  private static int[] readOffsets(ByteBuffer in, int rows) {
    int[] offsets = new int[rows + 1];
    advance(in, 4 * rows).asIntBuffer().get(offsets, 1, rows);
    return offsets;
  }

  private static int[] ends(int[] offsets) {
    return Arrays.copyOfRange(offsets, 1, offsets.length);
  }

  private static byte[] readBytes(ByteBuffer in, int length) {
    byte[] bytes = new byte[length];
    in.get(bytes);
    return bytes;
  }

  /// Moves past the next bytes, and returns them as a buffer of their own.
  private static ByteBuffer advance(ByteBuffer buffer, int bytes) {
    ByteBuffer part = buffer.slice(buffer.position(), bytes).order(ByteOrder.LITTLE_ENDIAN);
    buffer.position(buffer.position() + bytes);
    return part;
  }

  private ByteBuffer room(long bytes) {
    if (bytes > out.remaining()) {
      int capacity = VectorBuilder.grown(out.capacity(), out.position() + bytes);
      out = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN).put(out.flip());
    }
    return out;
  }
}
