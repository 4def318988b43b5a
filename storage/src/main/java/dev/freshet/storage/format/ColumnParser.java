package dev.freshet.storage.format;

import static dev.freshet.storage.format.CommonForms.NONE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Constraints;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.BytesBuilder;
import dev.freshet.storage.vector.DecimalBuilder;
import dev.freshet.storage.vector.DoubleBuilder;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.LongBuilder;
import dev.freshet.storage.vector.VectorBuilder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.CharsetEncoder;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Parses one column's text into vectors.
final class ColumnParser {
  private static final Set<String> NULL_WORDS = Set.of("NULL", "NA", "N/A", "\\N", "NONE", "-");

  private final ScalarType type;
  private final Notation notation;
  private final ZoneId zone;
  private final boolean zoneIsUtc;
  private final CommonForms forms = new CommonForms();
  private final CharsetEncoder utf8 = UTF_8.newEncoder();
  private VectorBuilder builder;

  ColumnParser(ScalarType type, Notation notation, ZoneId zone) {
    this.type = type;
    this.notation = notation;
    this.zone = zone;
    zoneIsUtc = zone.normalized().equals(ZoneOffset.UTC);
    builder = VectorBuilder.of(type);
  }

  void appendNull() {
    builder.appendNull();
  }

  /// Appends a boxed value of the column's type.
  void appendValue(Object value) {
    builder.append(value);
  }

  /// Appends the value that some text spells, and says whether there is one. If not, it appends
  /// nothing.
  boolean append(char[] text, int from, int to) {
    if (appendCommonForm(text, from, to)) {
      return true;
    }
    Object value =
        type == ScalarType.STRING
            ? null
            : Spellings.read(type, notation, new String(text, from, to - from), zone);
    if (value != null) {
      builder.append(value);
    }
    return value != null;
  }

  /// Why the last value breaks a limit such as that of STRING(10), if it does.
  @Nullable String brokenLimit(Field field) {
    try {
      int[] last = {builder.size() - 1};
      Constraints.apply(field, builder.build().take(last, 1, Allocator.HEAP));
      return null;
    } catch (FreshetException e) {
      return e.getMessage();
    }
  }

  private boolean appendCommonForm(char[] text, int from, int to) {
    return switch (type) {
      case STRING -> appendString(text, from, to);
      case INT64, FLOAT64, NUMERIC -> appendNumber(forms.decimal(text, from, to), forms.scale());
      case DATE -> appendLong(CommonForms.date(text, from, to));
      case DATETIME -> appendLong(CommonForms.dateTime(text, from, to));
      case TIMESTAMP -> appendLong(CommonForms.timestamp(text, from, to, zoneIsUtc));
      default -> false;
    };
  }

  private boolean appendString(char[] text, int from, int to) {
    if (((BytesBuilder) builder).appendAscii(text, from, to)) {
      return true;
    }
    try {
      ByteBuffer bytes = utf8.encode(CharBuffer.wrap(text, from, to - from));
      int start = bytes.arrayOffset();
      ((BytesBuilder) builder).appendBytes(bytes.array(), start, start + bytes.limit());
      return true;
    } catch (CharacterCodingException _) {
      return false; // JSON can escape half of a surrogate pair.
    }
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
  FlatVector take() {
    FlatVector values = builder.build();
    builder = VectorBuilder.of(type);
    builder.reserve(values.size());
    return values;
  }

  /// Why text was refused, with the option that would let it in, if one would.
  String explain(String text) {
    String problem = FileErrors.quoted(text) + " is not a valid " + type;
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
