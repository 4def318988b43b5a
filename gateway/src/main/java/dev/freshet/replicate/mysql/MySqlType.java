package dev.freshet.replicate.mysql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.github.shyiko.mysql.binlog.event.deserialization.json.JsonBinary;
import dev.freshet.replicate.source.SourceColumn;
import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// One column's type: its counterpart in Freshet, and how a snapshot and the log come to one text.
///
/// @param declared as in `COLUMN_TYPE`, such as `bigint(20) unsigned`
/// @param characters the character set, or nothing
record MySqlType(String declared, String characters) {
  private static final Pattern LABEL = Pattern.compile("'((?:[^']|'')*+)'");
  private static final Pattern SIZE = Pattern.compile("\\w+\\((\\d+)(?:,(\\d+))?\\).*");
  private static final Map<String, Integer> INTEGER_BITS =
      Map.of("tinyint", 8, "smallint", 16, "mediumint", 24, "int", 32, "bigint", 64);

  /// Those that Java decodes exactly as the server does.
  private static final Map<String, Charset> CHARSETS =
      Map.of(
          "utf8mb4", UTF_8,
          "utf8mb3", UTF_8,
          "utf8", UTF_8,
          "ascii", StandardCharsets.US_ASCII,
          "ucs2", StandardCharsets.UTF_16BE,
          "utf16", StandardCharsets.UTF_16BE,
          "utf16le", StandardCharsets.UTF_16LE,
          "utf32", StandardCharsets.UTF_32BE,
          "latin1", Charset.forName("windows-1252"));

  /// MariaDB's JSON is text with a check.
  static final String JSON_TEXT = "jsontext";

  static MySqlType of(SourceColumn column) {
    int split = column.sourceType().lastIndexOf('/');
    return new MySqlType(
        column.sourceType().substring(0, split), column.sourceType().substring(split + 1));
  }

  String sourceType() {
    return declared + "/" + characters;
  }

  String freshetType() {
    if (declared.contains("COMPRESSED") || declared.contains("mariadb-5.3")) {
      return SourceColumn.UNSUPPORTED;
    }
    return switch (base()) {
      case "tinyint", "smallint", "mediumint", "int", "year" -> "INT64";
      case "bigint" -> isUnsigned() ? "NUMERIC" : "INT64";
      case "bit" -> size(1) < 64 ? "INT64" : "NUMERIC";
      case "decimal" -> SourceColumn.decimalType(size(1), size(2));
      case "float", "double" -> "FLOAT64";
      case "date" -> "DATE";
      case "time" -> "TIME";
      case "datetime" -> "DATETIME";
      case "timestamp" -> "TIMESTAMP";
      case "json", JSON_TEXT -> "JSON";
      // The catalog shows a question mark for a character that it cannot hold.
      case "enum", "set" ->
          declared.matches("(?s).*[(,]'\\?+'.*") ? SourceColumn.UNSUPPORTED : "STRING";
      case "uuid" -> "STRING";
      case "char", "varchar", "tinytext", "text", "mediumtext", "longtext" ->
          CHARSETS.containsKey(characters) ? "STRING" : SourceColumn.UNSUPPORTED;
      case "binary", "varbinary", "tinyblob", "blob", "mediumblob", "longblob" -> "BYTES";
      default -> SourceColumn.UNSUPPORTED;
    };
  }

  /// What a snapshot selects. The driver would turn a zero date into NULL, and round a FLOAT.
  String selection(String column) {
    return switch (freshetType()) {
      case "BYTES" -> "HEX(" + column + ")";
      case "FLOAT64" -> column + " + 0e0";
      case "INT64", "NUMERIC" -> column + " + 0";
      case "DATE" -> "CAST(" + column + " AS CHAR)";
      case "TIME", "DATETIME", "TIMESTAMP" ->
          size(1) == 0
              ? "CAST(" + column + " AS CHAR)"
              : "TRIM(TRAILING '.' FROM TRIM(TRAILING '0' FROM CAST(" + column + " AS CHAR)))";
      default -> column;
    };
  }

  Function<String, Object> decoder() {
    if (freshetType().equals("BYTES")) {
      return hex -> Base64.getEncoder().encodeToString(HexFormat.of().parseHex(hex));
    }
    return base().equals("float")
        ? text -> Float.toString((float) Double.parseDouble(text))
        : text -> text;
  }

  /// Turns [BinlogText]'s text into a snapshot's.
  UnaryOperator<String> fromLog() {
    Integer bits = INTEGER_BITS.get(base());
    if (bits != null && isUnsigned()) {
      return text -> Long.toUnsignedString(Long.parseLong(text) & (-1L >>> (64 - bits)));
    }
    List<String> labels = labels();
    return switch (base()) {
      case "enum" -> text -> text.equals("0") ? "" : labels.get(Integer.parseInt(text) - 1);
      case "set" ->
          text ->
              BitSet.valueOf(new long[] {Long.parseLong(text)}).stream()
                  .mapToObj(labels::get)
                  .collect(joining(","));
      case "json" -> MySqlType::json;
      case "uuid" -> MySqlType::uuid;
      case "binary" -> {
        int length = size(1); // The log drops trailing zeros.
        yield text -> HexFormat.of().formatHex(Arrays.copyOf(bytes(text), length));
      }
      default -> {
        if (freshetType().equals("BYTES")) {
          yield text -> HexFormat.of().formatHex(bytes(text));
        }
        Charset charset = CHARSETS.get(characters);
        if (charset == null) {
          yield text -> text;
        }
        yield characters.equals("latin1")
            ? text -> latin1(text, charset)
            : text -> new String(bytes(text), charset);
      }
    };
  }

  /// The five bytes that Windows leaves undefined stand for themselves.
  private static String latin1(String logged, Charset windows) {
    char[] text = new String(bytes(logged), windows).toCharArray();
    for (int i = 0; i < text.length; i++) {
      text[i] = text[i] == '\uFFFD' ? logged.charAt(i) : text[i];
    }
    return new String(text);
  }

  private static String json(String logged) {
    try {
      return logged.isEmpty() ? "null" : JsonBinary.parseAsString(bytes(logged));
    } catch (IOException e) {
      throw FreshetException.invalid(
          "The binary log has a JSON value that cannot be read: " + e.getMessage());
    }
  }

  private static String uuid(String logged) {
    ByteBuffer bytes = ByteBuffer.wrap(Arrays.copyOf(bytes(logged), 16));
    return new UUID(bytes.getLong(), bytes.getLong()).toString();
  }

  private static byte[] bytes(String logged) {
    return logged.getBytes(StandardCharsets.ISO_8859_1);
  }

  private List<String> labels() {
    return LABEL
        .matcher(declared)
        .results()
        .map(label -> label.group(1).replace("''", "'").translateEscapes())
        .toList();
  }

  private String base() {
    return declared.split("[( ]", 2)[0];
  }

  private boolean isUnsigned() {
    return declared.contains("unsigned");
  }

  private int size(int which) {
    Matcher size = SIZE.matcher(declared);
    return size.matches() && size.group(which) != null ? Integer.parseInt(size.group(which)) : 0;
  }
}
