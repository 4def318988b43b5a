package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.INT64;

import dev.freshet.engine.function.Invocation;
import dev.freshet.storage.type.Bytes;
import dev.freshet.storage.vector.FlatVector;
import java.math.BigInteger;

/// The bitwise operators, on INT64 and on BYTES.
final class BitKernels {
  /// An operator of two words.
  enum Bitwise {
    AND,
    OR,
    XOR;

    long apply(long left, long right) {
      return switch (this) {
        case AND -> left & right;
        case OR -> left | right;
        case XOR -> left ^ right;
      };
    }

    FlatVector onIntegers(Invocation call) {
      long[] left = call.longs(0);
      long[] right = call.longs(1);
      long[] out = Results.newLongs(call);
      for (int row = 0; row < call.size(); row++) {
        out[row] = apply(left[row], right[row]);
      }
      return Results.of(call, INT64, out);
    }

    Bytes onBytes(Row row) {
      byte[] left = row.bytes(0);
      byte[] right = row.bytes(1);
      if (left.length != right.length) {
        throw invalidQuery(
            "Bitwise binary operator for BYTES requires equal length of the inputs. Got %s bytes on the left hand side and %s bytes on the right hand side."
                .formatted(left.length, right.length));
      }
      for (int i = 0; i < left.length; i++) {
        left[i] = (byte) apply(left[i], right[i]);
      }
      return new Bytes(left);
    }
  }

  private static final String NEGATIVE_SHIFT = "Bitwise shift by negative offset.";

  private BitKernels() {}

  static Bytes invertBytes(Row row) {
    byte[] bytes = row.bytes(0);
    for (int i = 0; i < bytes.length; i++) {
      bytes[i] = (byte) ~bytes[i];
    }
    return new Bytes(bytes);
  }

  static FlatVector shift(Invocation call, boolean left) {
    long[] values = call.longs(0);
    long[] distances = call.longs(1);
    long[] out = Results.newLongs(call);
    for (int row = 0; row < call.size(); row++) {
      long distance = distances[row];
      long shifted = left ? values[row] << distance : values[row] >>> distance;
      out[row] = distance < Long.SIZE ? shifted : 0;
      if (distance < 0) {
        call.fail(row, NEGATIVE_SHIFT);
      }
    }
    return Results.of(call, INT64, out);
  }

  static Bytes shiftBytes(Row row, boolean left) {
    if (row.integer(1) < 0) {
      throw invalidQuery(NEGATIVE_SHIFT);
    }
    byte[] bytes = row.bytes(0);
    int distance = Math.clamp(row.integer(1), 0, Byte.SIZE * bytes.length);
    byte[] shifted = new BigInteger(1, bytes).shiftLeft(left ? distance : -distance).toByteArray();
    int kept = Math.min(shifted.length, bytes.length);
    byte[] out = new byte[bytes.length];
    System.arraycopy(shifted, shifted.length - kept, out, out.length - kept, kept);
    return new Bytes(out);
  }
}
