package dev.freshet.storage.type;

/// The types with no parts. Each says how it is boxed, and what a vector holds for it.
public enum ScalarType implements Type {
  /// `Boolean`; a long that is 0 or 1.
  BOOL,
  /// `Long`; a long.
  INT64,
  /// `Double`; a double.
  FLOAT64,
  /// `BigDecimal` in the form of [Decimals#normalize]; a scaled integer.
  NUMERIC,
  /// `String`; UTF-8.
  STRING,
  /// [Bytes]; the bytes.
  BYTES,
  /// `LocalDate`; days since 1970-01-01.
  DATE,
  /// `LocalTime`; microseconds since midnight.
  TIME,
  /// `LocalDateTime`; microseconds since 1970-01-01T00:00.
  DATETIME,
  /// `Instant`; microseconds since 1970-01-01T00:00Z.
  TIMESTAMP,
  /// `BigDecimal` in the form of [BigNumerics#normalize]; see [ByteStrings].
  BIGNUMERIC,
  /// [JsonValue]; its text. SQL gives it no equality and no order.
  JSON,
  /// [Interval]; see [ByteStrings].
  INTERVAL;

  /// Whether a vector holds each value as a range of bytes.
  public boolean isHeldAsBytes() {
    return this == STRING
        || this == BYTES
        || this == BIGNUMERIC
        || this == JSON
        || this == INTERVAL;
  }
}
