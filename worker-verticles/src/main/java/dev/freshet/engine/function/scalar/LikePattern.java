package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.STRING;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.engine.function.CallSite;
import dev.freshet.engine.function.Kernel;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.vector.BytesVector;
import java.util.ArrayList;
import java.util.List;

/// A LIKE pattern, as the runs between its `%` signs.
///
/// The first run must start the text and the last must end it. Each of the others takes its
/// leftmost place, which never spoils a later run's chance, so nothing is tried twice.
final class LikePattern {
  /// Literal bytes, with a `_` between each two pieces.
  private record Run(byte[][] pieces, int characters) {}

  private final Run[] runs;
  private final boolean isUtf8;

  LikePattern(String pattern, boolean isUtf8) {
    this.isUtf8 = isUtf8;
    List<Run> found = new ArrayList<>();
    List<String> pieces = new ArrayList<>();
    StringBuilder piece = new StringBuilder();
    for (int i = 0; i <= pattern.length(); i++) {
      char next = i < pattern.length() ? pattern.charAt(i) : '%';
      if (next == '%' || next == '_') {
        pieces.add(piece.toString());
        piece.setLength(0);
      } else if (next == '\\' && ++i == pattern.length()) {
        throw invalidQuery("LIKE pattern ends with a backslash");
      } else {
        piece.append(pattern.charAt(i));
      }
      if (next == '%') {
        found.add(run(pieces));
        pieces.clear();
      }
    }
    this.runs = found.toArray(Run[]::new);
  }

  static Kernel kernel(CallSite site) {
    boolean isUtf8 = site.argumentTypes().getFirst() == STRING;
    boolean isConstant = site.constants().get(1).isPresent();
    Compiled<LikePattern> patterns = new Compiled<>(1, text -> new LikePattern(text, isUtf8));
    return call -> {
      BytesVector texts = call.bytes(0);
      long[] out = Results.newLongs(call);
      LikePattern pattern = null;
      for (int row = 0; row < call.size(); row++) {
        try {
          pattern = isConstant && pattern != null ? pattern : patterns.at(new Row(call, row));
          out[row] = pattern.matches(texts.data(), texts.starts()[row], texts.ends()[row]) ? 1 : 0;
        } catch (FreshetException failure) {
          out[row] = 0;
          call.fail(row, failure);
        }
      }
      return Results.of(call, BOOL, out);
    };
  }

  boolean matches(byte[] data, int from, int to) {
    int at = endOfMatchAt(runs[0], data, from, to);
    if (runs.length == 1) {
      return at == to;
    }
    for (int i = 1; at >= 0 && i < runs.length - 1; i++) {
      at = endOfFirstMatch(runs[i], data, at, to);
    }
    return at >= 0 && endsWith(runs[runs.length - 1], data, at, to);
  }

  private Run run(List<String> pieces) {
    String whole = String.join("_", pieces);
    return new Run(
        pieces.stream().map(p -> p.getBytes(isUtf8 ? UTF_8 : ISO_8859_1)).toArray(byte[][]::new),
        whole.codePointCount(0, whole.length()));
  }

  private boolean endsWith(Run run, byte[] data, int from, int to) {
    int start = to;
    for (int left = run.characters(); left > 0; ) {
      if (start == from) {
        return false;
      }
      start--;
      left -= isUtf8 && ByteRanges.isContinuation(data[start]) ? 0 : 1;
    }
    return endOfMatchAt(run, data, start, to) == to;
  }

  private int endOfFirstMatch(Run run, byte[] data, int from, int to) {
    byte[] head = run.pieces()[0];
    for (int at = from; ; at = next(data, at, to)) {
      at = head.length == 0 ? at : ByteRanges.indexOf(data, at, to, head);
      int end = at < 0 ? -1 : endOfMatchAt(run, data, at, to);
      if (end >= 0 || at < 0 || at == to) {
        return end;
      }
    }
  }

  private int endOfMatchAt(Run run, byte[] data, int from, int to) {
    byte[][] pieces = run.pieces();
    int at = from;
    for (int i = 0; ; i++) {
      byte[] piece = pieces[i];
      if (piece.length > to - at || !ByteRanges.equal(data, at, piece, 0, piece.length)) {
        return -1;
      }
      at += piece.length;
      if (i == pieces.length - 1) {
        return at;
      }
      if (at == to) {
        return -1;
      }
      at = next(data, at, to);
    }
  }

  private int next(byte[] data, int at, int to) {
    return isUtf8 ? ByteRanges.skipCharacters(data, at, to, 1) : at + 1;
  }
}
