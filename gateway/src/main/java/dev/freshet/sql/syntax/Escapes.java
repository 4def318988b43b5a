package dev.freshet.sql.syntax;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.error.FreshetException;
import java.io.ByteArrayOutputStream;
import java.util.HexFormat;
import java.util.Locale;
import org.antlr.v4.runtime.Token;

/// The value of a quoted token: a string, bytes or a backticked name, raw or with escapes.
final class Escapes {
  private final String body;
  private final boolean raw;
  private final boolean bytes;
  private final Token token;
  private final ByteArrayOutputStream value = new ByteArrayOutputStream();
  private int next;

  private Escapes(String quoted, Token token) {
    int prefixLength = 0;
    while (Character.isLetter(quoted.charAt(prefixLength))) {
      prefixLength++;
    }
    String prefix = quoted.substring(0, prefixLength).toLowerCase(Locale.ROOT);
    String tripled = quoted.substring(prefixLength, prefixLength + 1).repeat(3);
    int quotes = quoted.startsWith(tripled, prefixLength) ? 3 : 1;
    this.body = quoted.substring(prefixLength + quotes, quoted.length() - quotes);
    this.raw = prefix.contains("r");
    this.bytes = prefix.contains("b");
    this.token = token;
  }

  /// `token` places an error.
  static String text(String quoted, Token token) {
    return new String(bytes(quoted, token), UTF_8);
  }

  static byte[] bytes(String quoted, Token token) {
    return new Escapes(quoted, token).unescape();
  }

  private byte[] unescape() {
    int backslash;
    while (!raw && (backslash = body.indexOf('\\', next)) >= 0) {
      copyUpTo(backslash);
      next = backslash + 2;
      escape(body.charAt(backslash + 1));
    }
    copyUpTo(body.length());
    return value.toByteArray();
  }

  /// A script's line endings do not change the value of a triple-quoted literal.
  private void copyUpTo(int end) {
    String text = body.substring(next, end).replace("\r\n", "\n").replace('\r', '\n');
    value.writeBytes(text.getBytes(UTF_8));
  }

  private void escape(char kind) {
    switch (kind) {
      case 'a' -> value.write(0x07);
      case 'b' -> value.write('\b');
      case 'f' -> value.write('\f');
      case 'n' -> value.write('\n');
      case 'r' -> value.write('\r');
      case 't' -> value.write('\t');
      case 'v' -> value.write(0x0B);
      case '\\', '?', '"', '\'', '`' -> value.write(kind);
      case '0', '1', '2', '3' -> {
        next--;
        write(digits(3, 8, "An octal escape must have 3 octal digits"));
      }
      case 'x', 'X' -> write(digits(2, 16, "Hex escape must be followed by 2 hex digits"));
      case 'u' -> unicode(digits(4, 16, "\\u must be followed by 4 hex digits"));
      case 'U' -> unicode(digits(8, 16, "\\U must be followed by 8 hex digits"));
      default -> throw illegal("\\" + kind);
    }
  }

  private void unicode(long codePoint) {
    if (bytes) {
      throw illegal("Unicode escape sequences cannot be used in bytes literals");
    }
    if (codePoint > Character.MAX_CODE_POINT
        || (codePoint >= Character.MIN_SURROGATE && codePoint <= Character.MAX_SURROGATE)) {
      throw illegal("Unicode value %X is invalid".formatted(codePoint));
    }
    write(codePoint);
  }

  /// A number is a byte in a bytes literal, and a character elsewhere.
  private void write(long number) {
    if (bytes) {
      value.write((int) number);
    } else {
      value.writeBytes(Character.toString((int) number).getBytes(UTF_8));
    }
  }

  private long digits(int count, int radix, String complaint) {
    long number = 0;
    for (int end = next + count; next < end; next++) {
      char digit = next < body.length() ? body.charAt(next) : ' ';
      if (!HexFormat.isHexDigit(digit) || HexFormat.fromHexDigit(digit) >= radix) {
        throw illegal(complaint);
      }
      number = (number * radix) + HexFormat.fromHexDigit(digit);
    }
    return number;
  }

  private FreshetException illegal(String detail) {
    return Trees.syntaxError("Illegal escape sequence: " + detail, token);
  }
}
