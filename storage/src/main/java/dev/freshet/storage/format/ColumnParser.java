package dev.freshet.storage.format;

import static dev.freshet.storage.format.CommonForms.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.BytesBuilder;
import dev.freshet.storage.vector.DecimalBuilder;
import dev.freshet.storage.vector.DoubleBuilder;
import dev.freshet.storage.vector.LongBuilder;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Set;

/// Parses one column's fields into vectors.
final class ColumnParser {
  private static final Set<String> NULL_WORDS = Set.of("NULL", "NA", "N/A", "\\N", "NONE", "-");

  private final ScalarType type;
  private final Notation notation;
  private final ZoneId zone;
  private final boolean zoneIsUtc;
  private final CommonForms forms = new CommonForms();
  private final byte[] ascii = new byte[256];
  private VectorBuilder builder;

  ColumnParser(CsvColumn column, ZoneId zone) {
    this.zone = zone;
    type = (ScalarType) column.field().type();
    notation = column.notation();
    zoneIsUtc = zone.normalized().equals(ZoneOffset.UTC);
    builder = VectorBuilder.of(type);
  }

  /// Appends a field's value, and says whether it had one of the column's type.
  boolean append(CsvRow row, int field) {
    boolean isText = type == ScalarType.STRING || type == ScalarType.BYTES;
    if (isText ? row.isNullString(field) : row.isMissing(field)) {
      builder.appendNull();
      return true;
    }
    if (appendCommonForm(row.text(), row.start(field), row.end(field))) {
      return true;
    }
    Object value = Spellings.read(type, notation, row.string(field), zone);
    builder.append(value);
    return value != null;
  }

  private boolean appendCommonForm(char[] text, int from, int to) {
    return switch (type) {
      case STRING -> appendString(text, from, to);
      case INT64, FLOAT64, NUMERIC -> appendNumber(forms.decimal(text, from, to), forms.scale());
      case DATE -> appendLong(CommonForms.date(text, from, to));
      case DATETIME -> appendLong(CommonForms.dateTime(text, from, to));
      case TIMESTAMP -> appendLong(CommonForms.timestamp(text, from, to, zoneIsUtc));
      case BOOL, TIME, BYTES -> false;
    };
  }

  private boolean appendString(char[] text, int from, int to) {
    int length = to - from;
    int bits = length > ascii.length ? Character.MAX_VALUE : 0;
    for (int i = 0; i < Math.min(length, ascii.length); i++) {
      bits |= text[from + i];
      ascii[i] = (byte) text[from + i];
    }
    boolean isAscii = bits <= Byte.MAX_VALUE;
    byte[] bytes = isAscii ? ascii : new String(text, from, length).getBytes(UTF_8);
    ((BytesBuilder) builder).appendBytes(bytes, 0, isAscii ? length : bytes.length);
    return true;
  }

  private boolean appendNumber(long digits, int scale) {
    if (digits == NONE || (scale > 0 && notation == Notation.DECIMAL_COMMA)) {
      return false;
    }
    if (builder instanceof DecimalBuilder decimals && scale <= Decimals.SCALE) {
      decimals.appendDecimal(digits, scale);
      return true;
    }
    // Zero is left out for the sake of its sign.
    if (builder instanceof DoubleBuilder doubles
        && digits != 0
        && Math.abs(digits) < CommonForms.EXACT_IN_DOUBLE) {
      doubles.appendDouble((double) digits / Decimals.powerOfTen(scale));
      return true;
    }
    return type == ScalarType.INT64 && scale == 0 && appendLong(digits);
  }

  private boolean appendLong(long value) {
    if (value != NONE) {
      ((LongBuilder) builder).appendLong(value);
    }
    return value != NONE;
  }

  /// The values appended since this was last called.
  Vector take() {
    Vector values = builder.build();
    builder = VectorBuilder.of(type);
    builder.reserve(values.size());
    return values;
  }

  /// Why text was refused, with the option that would let it in, if one would.
  String explain(String text) {
    String problem = CsvErrors.quoted(text) + " is not a valid " + type;
    if (NULL_WORDS.contains(text.toUpperCase(Locale.ROOT))) {
      return problem + ". If it stands for NULL, use --null-marker '" + text + "'";
    }
    return Reading.of(type).stream()
        .filter(reading -> reading.notation() != Notation.PLAIN && reading.read(text) != null)
        .findFirst()
        .map(r -> problem + ". If the whole column is written so, use " + r.notation().option())
        .orElse(problem);
  }
}
