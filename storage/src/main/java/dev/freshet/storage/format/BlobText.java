package dev.freshet.storage.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.blob.Blob;
import java.io.Reader;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CoderResult;
import java.util.Arrays;

/// A range of a blob as UTF-8 text. Unlike an `InputStreamReader`, it gives all the text before a
/// bad byte and only then fails, so that its reader knows the line.
final class BlobText extends Reader {
  private static final int BUFFER_BYTES = 256 << 10;

  /// Few enough to be still in the processor's cache when they are read.
  private static final int BUFFER_CHARS = 8 << 10;

  private static final int MAX_CHARACTER_BYTES = 4;
  private static final byte[] BYTE_ORDER_MARK = "\uFEFF".getBytes(UTF_8);

  private final Blob blob;
  private final long end;
  private final CharsetDecoder decoder = UTF_8.newDecoder();
  private final ByteBuffer bytes;
  private final CharBuffer chars;
  private long position;

  BlobText(Blob blob, long start, long end) {
    this.blob = blob;
    this.position = start;
    this.end = end;
    int capacity = (int) Math.min(BUFFER_BYTES, end - start);
    bytes = ByteBuffer.allocate(capacity).flip();
    chars = CharBuffer.allocate(BUFFER_CHARS).flip();
  }

  /// Where a blob's text starts: after its byte order mark, if it has one.
  static long start(Blob blob) {
    int length = (int) Math.min(blob.size(), BYTE_ORDER_MARK.length);
    byte[] first = blob.read(0, length).toArray(ValueLayout.JAVA_BYTE);
    return Arrays.equals(first, BYTE_ORDER_MARK) ? length : 0;
  }

  @Override
  public int read(char[] target, int offset, int length) throws CharacterCodingException {
    if (!chars.hasRemaining() && !decodeMore()) {
      return -1;
    }
    int count = Math.min(length, chars.remaining());
    chars.get(target, offset, count);
    return count;
  }

  private boolean decodeMore() throws CharacterCodingException {
    if (bytes.remaining() < MAX_CHARACTER_BYTES && position < end) {
      int count = (int) Math.min(bytes.compact().remaining(), end - position);
      Blobs.copy(blob, position, MemorySegment.ofBuffer(bytes).asSlice(0, count));
      position += count;
      bytes.position(bytes.position() + count).flip();
    }
    CoderResult result = decoder.decode(bytes, chars.clear(), position == end);
    if (!chars.flip().hasRemaining() && result.isError()) {
      result.throwException();
    }
    return chars.hasRemaining();
  }

  @Override
  public void close() {}
}
