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
  private static final int BLOCK_BYTES = 256;
  private static final int LAST_BYTE = Long.SIZE - Byte.SIZE;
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
    for (int from = 0; from < length; from += BLOCK_BYTES) {
      int to = Math.min(from + BLOCK_BYTES, length);
      boolean mayCut = offset + to - partStart > partBytes;
      if (mayCut || to - from < BLOCK_BYTES || dialect.padded() || !skim(chunk, from, offset)) {
        for (int i = from; i < to; i++) {
          step(chunk[i], offset + i);
        }
      }
    }
  }

  /// Does the steps of a whole block, eight bytes at a time and with no branch, by taking each
  /// quote to open or close a field. If one lies within an unquoted field, it does nothing and says
  /// so.
  private boolean skim(byte[] chunk, int from, long offset) {
    long quote = ONES * (byte) dialect.quote();
    long delimiter = ONES * (byte) dialect.delimiter();
    long quoting = dialect.quote() == CsvDialect.NO_QUOTE ? 0 : ONES;
    // Each of these has a bit for the byte before the word.
    long open = inQuotes ? 1 : 0;
    long mayOpen = atFieldStart || closedAt == offset + from - 1 ? 1 : 0;
    long afterReturn = previous == '\r' ? 1 : 0;
    long strays = 0;
    int lines = 0;
    for (int i = from; i < from + BLOCK_BYTES; i += Long.BYTES) {
      long word = (long) WORDS.get(chunk, i);
      long returns = matches(word, ONES * '\r');
      long feeds = matches(word, ONES * '\n');
      lines += Long.bitCount(returns | (feeds & ~(returns << Byte.SIZE | afterReturn)));
      afterReturn = returns >>> LAST_BYTE;

      long quotes = matches(word, quote) & quoting;
      long openers = quotes | returns | feeds | matches(word, delimiter);
      long oddQuotes = ((quotes + open) * ONES) & ONES; // The product has running counts.
      strays |= quotes & oddQuotes & ~(openers << Byte.SIZE | mayOpen);
      mayOpen = openers >>> LAST_BYTE;
      open = oddQuotes >>> LAST_BYTE;
    }
    if (strays != 0) {
      return false;
    }
    int last = from + BLOCK_BYTES - 1;
    line += lines;
    inQuotes = open == 1;
    previous = chunk[last];
    atFieldStart = previous == dialect.delimiter() || isLineEnd(previous);
    closedAt = previous == dialect.quote() && !inQuotes ? offset + last : closedAt;
    return true;
  }

  /// A 1 in each byte where two words agree, and a 0 in the others.
  private static long matches(long word, long other) {
    long difference = word ^ other;
    long lowBits = ONES * Byte.MAX_VALUE;
    return (~(((difference & lowBits) + lowBits) | difference) >>> 7) & ONES;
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
