package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.BYTES;
import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.engine.function.Invocation;
import dev.freshet.storage.memory.HeapLimits;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.FlatVector;
import java.util.Locale;
import java.util.function.UnaryOperator;

/// The common functions of STRING and BYTES, on the bytes where they lie. Substrings copy nothing.
final class StringKernels {
  private StringKernels() {}

  static FlatVector length(Invocation call, boolean inBytes) {
    BytesVector texts = call.bytes(0);
    long[] out = Results.newLongs(call);
    boolean countsBytes = inBytes || isAdjoiningAscii(texts, call.size());
    for (int row = 0; row < call.size(); row++) {
      out[row] = countsBytes ? texts.length(row) : length(texts, row);
    }
    return Results.of(call, INT64, out);
  }

  /// One look at texts that lie end to end, as a scan's do, costs far less than one at each.
  private static boolean isAdjoiningAscii(BytesVector texts, int size) {
    int from = size == 0 ? 0 : texts.starts()[0];
    int to = from;
    for (int row = 0; row < size; row++) {
      if (texts.starts()[row] != to) {
        return false;
      }
      to = texts.ends()[row];
    }
    return ByteRanges.skipAscii(texts.data(), from, to) == to;
  }

  static FlatVector hasAffix(Invocation call, boolean atEnd) {
    BytesVector texts = call.bytes(0);
    BytesVector affixes = call.bytes(1);
    long[] out = Results.newLongs(call);
    for (int row = 0; row < call.size(); row++) {
      int length = affixes.length(row);
      int from = atEnd ? texts.ends()[row] - length : texts.starts()[row];
      boolean found =
          length <= texts.length(row)
              && ByteRanges.equal(
                  texts.data(), from, affixes.data(), affixes.starts()[row], length);
      out[row] = found ? 1 : 0;
    }
    return Results.of(call, BOOL, out);
  }

  static FlatVector substring(Invocation call) {
    BytesVector texts = call.bytes(0);
    long[] positions = call.longs(1);
    long[] lengths = call.arguments().size() > 2 ? call.longs(2) : null;
    int[] starts = call.allocator().ints(call.size());
    int[] ends = call.allocator().ints(call.size());
    for (int row = 0; row < call.size(); row++) {
      long position = positions[row];
      long skipped = position < 0 ? position + length(texts, row) : position - 1;
      starts[row] = skip(texts, row, texts.starts()[row], skipped);
      ends[row] = lengths == null ? texts.ends()[row] : skip(texts, row, starts[row], lengths[row]);
      if (lengths != null && lengths[row] < 0) {
        call.fail(row, "Third argument in SUBSTR() cannot be negative");
      }
    }
    return new BytesVector(texts.type(), call.size(), texts.data(), starts, ends, null);
  }

  /// LEFT, or RIGHT.
  static FlatVector side(Invocation call, boolean right) {
    BytesVector texts = call.bytes(0);
    long[] lengths = call.longs(1);
    int[] cuts = call.allocator().ints(call.size());
    for (int row = 0; row < call.size(); row++) {
      long skipped = right ? length(texts, row) - lengths[row] : lengths[row];
      cuts[row] = skip(texts, row, texts.starts()[row], skipped);
      if (lengths[row] < 0) {
        call.fail(
            row, "Second argument in " + (right ? "RIGHT" : "LEFT") + "() cannot be negative");
      }
    }
    int[] starts = right ? cuts : texts.starts();
    int[] ends = right ? texts.ends() : cuts;
    return new BytesVector(texts.type(), call.size(), texts.data(), starts, ends, null);
  }

  /// The arguments joined, in arrays that the caller may write to.
  static BytesVector concat(Invocation call) {
    int size = call.size();
    BytesVector[] parts = call.arguments().toArray(BytesVector[]::new);
    int[] starts = call.allocator().ints(size);
    int[] ends = call.allocator().ints(size);
    long total = 0;
    for (int row = 0; row < size; row++) {
      long length = 0;
      for (BytesVector part : parts) {
        length += part.length(row);
      }
      if (length > Limits.MAX_VALUE_BYTES) {
        call.fail(row, Limits.tooLong("CONCAT", Limits.MAX_VALUE_BYTES));
      }
      starts[row] = (int) total;
      total += length > Limits.MAX_VALUE_BYTES || call.isNull(row) ? 0 : length;
      ends[row] = (int) total;
    }
    HeapLimits.checkBatchBytes(total);
    byte[] data = call.allocator().bytes((int) total);
    for (int row = 0; row < size; row++) {
      for (int at = starts[row], i = 0; at < ends[row]; at += parts[i++].length(row)) {
        System.arraycopy(parts[i].data(), parts[i].starts()[row], data, at, parts[i].length(row));
      }
    }
    return new BytesVector(parts[0].type(), size, data, starts, ends, null);
  }

  static FlatVector changeCase(Invocation call, boolean upper) {
    BytesVector copy = concat(call);
    byte[] data = copy.data();
    int total = call.size() == 0 ? 0 : copy.ends()[call.size() - 1];
    ByteRanges.flipCase(data, total, upper ? 'a' : 'A');
    UnaryOperator<String> change =
        text -> upper ? text.toUpperCase(Locale.ROOT) : text.toLowerCase(Locale.ROOT);
    return copy.type() == BYTES || changeBeyondAscii(copy, total, change)
        ? copy
        : RowFunction.evaluate(call, STRING, row -> change.apply(row.text(0)));
  }

  /// Changes in place those of some adjoining texts that are not ASCII. It gives up, and returns
  /// false, at one whose length would change.
  private static boolean changeBeyondAscii(
      BytesVector texts, int total, UnaryOperator<String> change) {
    byte[] data = texts.data();
    int row = 0;
    for (int at = 0; (at = ByteRanges.skipAscii(data, at, total)) < total; at = texts.ends()[row]) {
      while (texts.ends()[row] <= at) {
        row++;
      }
      int start = texts.starts()[row];
      int length = texts.length(row);
      HeapLimits.checkStringBytes(length);
      byte[] changed = change.apply(new String(data, start, length, UTF_8)).getBytes(UTF_8);
      if (changed.length != length) {
        return false;
      }
      System.arraycopy(changed, 0, data, start, length);
    }
    return true;
  }

  private static int length(BytesVector texts, int row) {
    return texts.type() == BYTES
        ? texts.length(row)
        : ByteRanges.countCharacters(texts.data(), texts.starts()[row], texts.ends()[row]);
  }

  /// The offset `count` characters or bytes after `from`, kept within the row's value.
  private static int skip(BytesVector texts, int row, int from, long count) {
    int end = texts.ends()[row];
    return texts.type() == BYTES
        ? from + Math.clamp(count, 0, end - from)
        : ByteRanges.skipCharacters(texts.data(), from, end, Math.max(count, 0));
  }
}
