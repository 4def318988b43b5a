package dev.freshet.storage.table;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.Decimals;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.BytesVector;
import dev.freshet.storage.vector.DecimalVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The limits that a column puts on what is written to it.
public final class Constraints {
  private static final int LONG_DIGITS = 18;
  private static final int QUOTED_LENGTH = 100;

  private Constraints() {}

  /// The values as they are stored: NUMERIC(p, s) rounded, and a NULL array empty, as in BigQuery.
  ///
  /// @throws FreshetException naming the column and the first value that breaks a limit
  public static Vector apply(Field field, Vector values) {
    if (field.type() instanceof ScalarType && !field.required() && field.precision() == 0) {
      return values;
    }
    return apply(field, field.name(), values.flatten(Allocator.HEAP), null);
  }

  /// Rows marked `absent` lie under a NULL struct, and are NULL in `values` too.
  private static FlatVector apply(
      Field field, String path, FlatVector values, boolean @Nullable [] absent) {
    if (field.required() && !(values instanceof ArrayVector) && hasNull(values, absent)) {
      throw FreshetException.invalid("Required field " + path + " cannot be null");
    }
    return limit(field, path, values);
  }

  private static FlatVector limit(Field field, String path, FlatVector values) {
    return switch (values) {
      case DecimalVector decimals when field.precision() > 0 -> round(field, path, decimals);
      case BytesVector wide when field.precision() > 0 && wide.type() == ScalarType.BIGNUMERIC ->
          round(field, path, wide);
      case BytesVector bytes when field.precision() > 0 -> checkLengths(field, path, bytes);
      case ArrayVector arrays -> limitElements(field, path, arrays);
      case StructVector structs -> limitFields(field, path, structs);
      default -> values;
    };
  }

  private static boolean hasNull(FlatVector values, boolean @Nullable [] absent) {
    boolean[] nulls = values.nulls();
    for (int row = 0; nulls != null && row < values.size(); row++) {
      if (nulls[row] && (absent == null || !absent[row])) {
        return true;
      }
    }
    return false;
  }

  private static ArrayVector limitElements(Field field, String path, ArrayVector values) {
    // The copy has no element that no row uses, and an empty range for each NULL row.
    ArrayVector arrays = (ArrayVector) values.copy();
    if (hasNull(arrays.elements(), null)) {
      throw FreshetException.invalid(
          "Array cannot have a null element; error in writing field " + path);
    }
    FlatVector elements = limit(field, path, arrays.elements());
    return new ArrayVector(
        arrays.type(), arrays.size(), elements, arrays.starts(), arrays.ends(), null);
  }

  private static StructVector limitFields(Field field, String path, StructVector structs) {
    List<FlatVector> parts = new ArrayList<>();
    for (int i = 0; i < structs.fields().size(); i++) {
      StructType.Field declared = structs.type().fields().get(i);
      Field part =
          field.fields().isEmpty()
              ? Field.of(declared.name(), declared.type())
              : field.fields().get(i);
      FlatVector values = structs.field(i, Allocator.HEAP);
      parts.add(apply(part, path + "." + part.name(), values, structs.nulls()));
    }
    return new StructVector(structs.type(), structs.size(), parts, structs.nulls());
  }

  private static FlatVector round(Field field, String path, FlatVector values) {
    if (values instanceof DecimalVector decimals && fitsUnrounded(field, decimals)) {
      return values;
    }
    int wholeDigits = field.precision() - field.scale();
    BigDecimal bound = BigDecimal.TEN.pow(wholeDigits);
    RoundingMode mode =
        field.rounding() == ColumnRounding.ROUND_HALF_EVEN
            ? RoundingMode.HALF_EVEN
            : RoundingMode.HALF_UP;
    VectorBuilder rounded = VectorBuilder.of(values.type());
    for (int row = 0; row < values.size(); row++) {
      if (values.isNull(row)) {
        rounded.appendNull();
        continue;
      }
      BigDecimal given = (BigDecimal) values.value(row);
      BigDecimal value = given.setScale(field.scale(), mode);
      if (value.abs().compareTo(bound) >= 0) {
        throw FreshetException.invalid(
            "Field %s has type %s(%s, %s), and %s is out of its range"
                .formatted(
                    path, values.type(), field.precision(), field.scale(), given.toPlainString()));
      }
      rounded.append(value);
    }
    return rounded.build();
  }

  /// The usual case, found without boxing. Whatever a NULL slot holds, false is a safe answer.
  private static boolean fitsUnrounded(Field field, DecimalVector values) {
    if (values.high() != null || values.scale() > field.scale()) {
      return false;
    }
    int digits = field.precision() - field.scale() + values.scale();
    long bound = Decimals.powerOfTen(Math.min(digits, LONG_DIGITS));
    long[] unscaled = values.low();
    boolean fits = true;
    for (int row = 0; row < values.size(); row++) {
      fits &= unscaled[row] > -bound & unscaled[row] < bound;
    }
    return fits;
  }

  private static BytesVector checkLengths(Field field, String path, BytesVector values) {
    for (int row = 0; row < values.size(); row++) {
      // No string has more characters than bytes.
      if (values.length(row) <= field.precision() || values.isNull(row)) {
        continue;
      }
      String text = values.value(row).toString();
      int characters = text.codePointCount(0, text.length());
      int length = values.type() == ScalarType.STRING ? characters : values.length(row);
      if (length > field.precision()) {
        String quoted =
            characters <= QUOTED_LENGTH
                ? text
                : text.substring(0, text.offsetByCodePoints(0, QUOTED_LENGTH)) + "...";
        throw FreshetException.invalid(
            "Field %s has type %s(%s), and '%s' has length %s"
                .formatted(path, values.type(), field.precision(), quoted, length));
      }
    }
    return values;
  }
}
