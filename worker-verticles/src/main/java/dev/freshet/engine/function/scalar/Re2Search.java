package dev.freshet.engine.function.scalar;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import dev.freshet.storage.memory.HeapLimits;

/// RE2/J's own search, for any expression and any length of text. It runs on a decoded copy.
final class Re2Search implements Search {
  private final Matcher matcher;
  private final byte[] data;
  private final int to;
  private final boolean isUtf8;

  /// One place, in the bytes and in the copy. Each place asked for is near the one before.
  private int offset;

  private int index;

  Re2Search(Pattern pattern, boolean isUtf8, byte[] data, int from, int to) {
    HeapLimits.checkStringBytes(to - from);
    this.matcher = pattern.matcher(new String(data, from, to - from, isUtf8 ? UTF_8 : ISO_8859_1));
    this.data = data;
    this.to = to;
    this.isUtf8 = isUtf8;
    this.offset = from;
  }

  @Override
  public boolean find(int start) {
    while (offset < start) {
      forward();
    }
    while (offset > start) {
      back();
    }
    return matcher.find(index);
  }

  @Override
  public int start(int group) {
    return offsetOf(matcher.start(group));
  }

  @Override
  public int end(int group) {
    return offsetOf(matcher.end(group));
  }

  private int offsetOf(int wanted) {
    if (wanted < 0) {
      return -1;
    }
    while (index < wanted) {
      forward();
    }
    while (index > wanted) {
      back();
    }
    return offset;
  }

  private void forward() {
    index += charsAt(offset);
    offset = isUtf8 ? ByteRanges.skipCharacters(data, offset, to, 1) : offset + 1;
  }

  private void back() {
    do {
      offset--;
    } while (isUtf8 && ByteRanges.isContinuation(data[offset]));
    index -= charsAt(offset);
  }

  /// Four bytes of UTF-8 decode to a pair of surrogates.
  private int charsAt(int lead) {
    return isUtf8 && (data[lead] & 0xF8) == 0xF0 ? 2 : 1;
  }
}
