package dev.freshet.engine.function.scalar;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.BIGNUMERIC;
import static dev.freshet.storage.type.ScalarType.BOOL;
import static dev.freshet.storage.type.ScalarType.FLOAT64;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/// JSON scalars as SQL values: strictly, or with NULL for what does not convert.
final class JsonConversions {
  private JsonConversions() {}

  static boolean toBool(JsonNode json) {
    require(json.isBoolean(), "a boolean");
    return json.booleanValue();
  }

  static String toText(JsonNode json) {
    require(json.isTextual(), "a string");
    return json.textValue();
  }

  static long toInteger(JsonNode json) {
    require(json.isNumber(), "an integer");
    try {
      return exact(json).longValueExact();
    } catch (ArithmeticException _) {
      throw invalidQuery(
          "The provided JSON number: " + json + " cannot be converted to an integer");
    }
  }

  static double toFloat(JsonNode json, boolean round) {
    require(json.isNumber(), "a number");
    if (!round && exact(json).compareTo(new BigDecimal(json.doubleValue())) != 0) {
      throw invalidQuery(
          "JSON number: " + json + " cannot be converted to FLOAT64 without loss of precision");
    }
    return json.doubleValue();
  }

  /// Whether a `wide_number_mode` says to round.
  static boolean rounds(String mode) {
    if (!mode.equals("round") && !mode.equals("exact")) {
      throw invalidQuery("Invalid `wide_number_mode` specified: " + ValueText.excerpt(mode));
    }
    return mode.equals("round");
  }

  static @Nullable Object laxBool(JsonNode json) {
    if (json.isNumber()) {
      return json.doubleValue() != 0;
    }
    return json.isBoolean() ? (Object) json.booleanValue() : parsed(BOOL, json);
  }

  static @Nullable Long laxInteger(JsonNode json) {
    if (json.isBoolean()) {
      return json.booleanValue() ? 1L : 0L;
    }
    BigDecimal number = json.isNumber() ? exact(json) : (BigDecimal) parsed(BIGNUMERIC, json);
    if (number == null) {
      return null;
    }
    BigInteger whole = number.setScale(0, RoundingMode.HALF_UP).toBigInteger();
    return whole.bitLength() < Long.SIZE ? whole.longValue() : null;
  }

  static @Nullable Object laxFloat(JsonNode json) {
    return json.isNumber() ? (Object) json.doubleValue() : parsed(FLOAT64, json);
  }

  static @Nullable String laxText(JsonNode json) {
    if (json.isDouble()) {
      return ValueText.format(FLOAT64, json.doubleValue(), ZoneOffset.UTC);
    }
    return json.isContainerNode() || json.isNull() ? null : json.asText();
  }

  private static BigDecimal exact(JsonNode number) {
    return number.isDouble() ? new BigDecimal(number.doubleValue()) : number.decimalValue();
  }

  private static @Nullable Object parsed(ScalarType type, JsonNode json) {
    try {
      return json.isTextual() ? ValueText.parse(type, json.textValue(), ZoneOffset.UTC) : null;
    } catch (FreshetException _) {
      return null;
    }
  }

  private static void require(boolean holds, String kind) {
    if (!holds) {
      throw invalidQuery("The provided JSON input is not " + kind);
    }
  }
}
