package dev.freshet.storage.format;

import dev.freshet.storage.blob.Blob;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;

/// Cuts a file into parts that can be parsed apart. It follows only quotes and line ends, by the
/// parser's rules: a quote opens a field only at its start, and CR, LF and CRLF each end a line.
final class CsvCutter {
  private static final int CHUNK_BYTES = 256 << 10;
  private static final long ONES = 0x0101010101010101L;
  private static final VarHandle WORDS =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private final CsvPart whole;
  private final CsvDialect dialect;
  private final long partBytes;
  private final List<CsvPart> parts = new ArrayList<>();
  private long partStart;
  private long partLine;
  private long line;
  private boolean inQuotes;
  private long closedAt = Long.MIN_VALUE;
  private byte previous = '\n';
  private boolean atFieldStart = true;

  private CsvCutter(CsvPart whole, long partBytes) {
    this.whole = whole;
    this.partBytes = partBytes;
    dialect = whole.file().dialect();
    partStart = whole.start();
    partLine = whole.firstLine();
    line = whole.firstLine();
  }

  /// Cuts at the first end of a row after every `partBytes`.
  static List<CsvPart> cut(Blob blob, CsvPart whole, long partBytes) {
    CsvCutter cutter = new CsvCutter(whole, partBytes);
    byte[] chunk = new byte[CHUNK_BYTES];
    for (long offset = whole.start(); offset < whole.end(); offset += CHUNK_BYTES) {
      cutter.scan(chunk, read(blob, offset, whole.end(), chunk), offset);
    }
    if (cutter.partStart < whole.end()) {
      cutter.endPart(whole.end());
    }
    return cutter.parts;
  }

  /// A file from a line on. Quotes mean nothing in the lines before it.
  static CsvPart fromLine(Blob blob, CsvFile file, long firstLine) {
    byte[] chunk = new byte[CHUNK_BYTES];
    long line = 1;
    byte previous = 0;
    for (long offset = BlobText.start(blob); offset < blob.size(); offset += CHUNK_BYTES) {
      int length = read(blob, offset, blob.size(), chunk);
      for (int i = 0; i < length; i++) {
        boolean restOfLineEnd = chunk[i] == '\n' && previous == '\r';
        if (line >= firstLine && !restOfLineEnd) {
          return new CsvPart(file, offset + i, blob.size(), line);
        }
        previous = chunk[i];
        line += isLineEnd(previous) && !restOfLineEnd ? 1 : 0;
      }
    }
    return new CsvPart(file, blob.size(), blob.size(), line);
  }

  private static int read(Blob blob, long offset, long end, byte[] chunk) {
    if (Thread.currentThread().isInterrupted()) {
      throw new FreshetException(Reason.STOPPED, "The load was cancelled");
    }
    int length = (int) Math.min(chunk.length, end - offset);
    Blobs.copy(blob, offset, MemorySegment.ofArray(chunk).asSlice(0, length));
    return length;
  }

  private void scan(byte[] chunk, int length, long offset) {
    long quotes = ONES * (byte) dialect.quote();
    int next = 0;
    // Only quotes, line ends and the bytes just before and after them matter, unless there is
    // padding.
    for (int i = 0; !dialect.padded() && i + Long.BYTES <= length; i += Long.BYTES) {
      for (long marks = marks(chunk, i, quotes); marks != 0; marks &= marks - 1) {
        int at = i + Long.numberOfTrailingZeros(marks) / Byte.SIZE;
        pass(chunk, next, at, offset);
        step(chunk[at], offset + at);
        next = at + 1;
      }
    }
    for (; next < length; next++) {
      step(chunk[next], offset + next);
    }
  }

  /// Of eight bytes, the top bit of each quote and each byte as low as CR, and perhaps of others.
  private static long marks(byte[] chunk, int index, long quotes) {
    long word = (long) WORDS.get(chunk, index);
    long zeroAtQuotes = word ^ quotes;
    long low = (word - ONES * ('\r' + 1)) & ~word;
    return (low | ((zeroAtQuotes - ONES) & ~zeroAtQuotes)) & (ONES << 7);
  }

  /// Passes over bytes of which none is a quote or a line end.
  private void pass(byte[] chunk, int from, int to, long offset) {
    if (from < to) {
      if (isLineEnd(previous)) {
        step(chunk[from], offset + from);
      }
      previous = chunk[to - 1];
      atFieldStart = previous == dialect.delimiter();
    }
  }

  private void step(byte current, long offset) {
    if (isLineEnd(current)) {
      if (current == '\r' || previous != '\r') {
        line++;
      }
    } else if (isLineEnd(previous) && !inQuotes && offset - partStart >= partBytes) {
      endPart(offset);
    }
    if (current == dialect.quote()) {
      closedAt = inQuotes ? offset : closedAt;
      inQuotes = !inQuotes && (atFieldStart || closedAt == offset - 1);
    }
    boolean isPadding = dialect.padded() && current >= 0 && current <= ' ';
    atFieldStart =
        current == dialect.delimiter() || isLineEnd(current) || (atFieldStart && isPadding);
    previous = current;
  }

  private static boolean isLineEnd(byte value) {
    return value == '\n' || value == '\r';
  }

  private void endPart(long end) {
    parts.add(new CsvPart(whole.file(), partStart, end, partLine));
    partStart = end;
    partLine = line;
  }
}
