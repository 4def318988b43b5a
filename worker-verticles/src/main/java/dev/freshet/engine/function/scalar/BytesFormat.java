package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.type.ValueText;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Locale;

/// The ways that CAST's FORMAT spells bytes as text.
enum BytesFormat {
  BASE2,
  BASE8,
  BASE16,
  BASE32,
  BASE64,
  BASE64M,
  ASCII,
  UTF8;

  private static final String BASE32_DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZ234567";
  private static final int MIME_LINE_LENGTH = 76;

  static BytesFormat named(String text) {
    String name = text.toUpperCase(Locale.ROOT);
    return switch (name) {
      case "HEX" -> BASE16;
      case "UTF-8" -> UTF8;
      default ->
          Arrays.stream(values())
              .filter(format -> format.name().equals(name))
              .findAny()
              .orElseThrow(() -> invalidQuery("Invalid format '" + ValueText.excerpt(text) + "'"));
    };
  }

  String encode(byte[] bytes) {
    return switch (this) {
      case BASE2 -> toDigits(bytes, "01");
      case BASE8 -> toDigits(bytes, "01234567");
      case BASE16 -> HexFormat.of().formatHex(bytes);
      case BASE32 -> {
        String digits = toDigits(bytes, BASE32_DIGITS);
        yield digits + "=".repeat(Math.floorMod(-digits.length(), 8));
      }
      case BASE64 -> Base64.getEncoder().encodeToString(bytes);
      case BASE64M ->
          Base64.getMimeEncoder(MIME_LINE_LENGTH, new byte[] {'\n'}).encodeToString(bytes);
      case ASCII, UTF8 -> {
        try {
          yield (this == ASCII ? US_ASCII : UTF_8)
              .newDecoder()
              .decode(ByteBuffer.wrap(bytes))
              .toString();
        } catch (CharacterCodingException _) {
          throw invalidQuery("The bytes are not valid " + this);
        }
      }
    };
  }

  byte[] decode(String text) {
    try {
      return switch (this) {
        case BASE2 -> fromDigits("0".repeat(Math.floorMod(-text.length(), 8)) + text, "01");
        case BASE8 -> fromDigits(text, "01234567");
        case BASE16 -> HexFormat.of().parseHex(text.length() % 2 == 0 ? text : "0" + text);
        case BASE32 ->
            fromDigits(text.toUpperCase(Locale.ROOT).replaceFirst("={1,6}$", ""), BASE32_DIGITS);
        case BASE64, BASE64M -> Base64.getDecoder().decode(text.replaceAll("\\s", ""));
        case ASCII -> {
          check(US_ASCII.newEncoder().canEncode(text));
          yield text.getBytes(US_ASCII);
        }
        case UTF8 -> text.getBytes(UTF_8);
      };
    } catch (IllegalArgumentException _) {
      String name = this == BASE16 ? "hexadecimal" : name().toLowerCase(Locale.ROOT);
      throw invalidQuery(
          "Failed to decode invalid " + name + " string: " + ValueText.excerpt(text));
    }
  }

  /// Cuts the bits into digits from the left, and fills the last with zeros.
  private static String toDigits(byte[] bytes, String digits) {
    int width = Integer.numberOfTrailingZeros(digits.length());
    StringBuilder text = new StringBuilder();
    int bits = 0;
    int count = 0;
    for (byte next : bytes) {
      bits = bits << Byte.SIZE | Byte.toUnsignedInt(next);
      for (count += Byte.SIZE; count >= width; count -= width) {
        text.append(digits.charAt((bits >> (count - width)) & (digits.length() - 1)));
      }
    }
    if (count > 0) {
      text.append(digits.charAt((bits << (width - count)) & (digits.length() - 1)));
    }
    return text.toString();
  }

  private static byte[] fromDigits(String text, String digits) {
    int width = Integer.numberOfTrailingZeros(digits.length());
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int bits = 0;
    int count = 0;
    for (int i = 0; i < text.length(); i++) {
      int digit = digits.indexOf(text.charAt(i));
      check(digit >= 0);
      bits = bits << width | digit;
      count += width;
      if (count >= Byte.SIZE) {
        count -= Byte.SIZE;
        bytes.write(bits >> count);
      }
    }
    check(count < width);
    return bytes.toByteArray();
  }

  private static void check(boolean wellFormed) {
    if (!wellFormed) {
      throw new IllegalArgumentException();
    }
  }
}
