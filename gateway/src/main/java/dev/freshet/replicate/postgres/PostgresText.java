package dev.freshet.replicate.postgres;

import dev.freshet.replicate.debezium.TextConverter;
import io.debezium.connector.postgresql.PostgresValueConverter;
import io.debezium.connector.postgresql.UnchangedToastedReplicationMessageColumn;
import io.debezium.data.SpecialValueDecimal;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.HexFormat;
import java.util.Map;

/// Writes Debezium's values as PostgreSQL does, in UTC.
public final class PostgresText extends TextConverter {
  /// Stands for a TOAST value that the log leaves out. No text of PostgreSQL's has this character.
  static final String UNCHANGED = "\0";

  private static final Map<Object, String> INFINITIES =
      Map.of(
          PostgresValueConverter.POSITIVE_INFINITY_LOCAL_DATE, "infinity",
          PostgresValueConverter.POSITIVE_INFINITY_INSTANT, "infinity",
          PostgresValueConverter.POSITIVE_INFINITY_OFFSET_DATE_TIME, "infinity",
          PostgresValueConverter.NEGATIVE_INFINITY_LOCAL_DATE, "-infinity",
          PostgresValueConverter.NEGATIVE_INFINITY_INSTANT, "-infinity",
          PostgresValueConverter.NEGATIVE_INFINITY_OFFSET_DATE_TIME, "-infinity",
          SpecialValueDecimal.POSITIVE_INF, "Infinity",
          SpecialValueDecimal.NEGATIVE_INF, "-Infinity");

  @Override
  protected String text(Object value) {
    if (value instanceof String text) {
      return text;
    }
    if (UnchangedToastedReplicationMessageColumn.isUnchangedToastedValue(value)) {
      return UNCHANGED;
    }
    String infinity = INFINITIES.get(value);
    return infinity != null
        ? infinity
        : switch (value) {
          case Boolean truth -> truth ? "t" : "f";
          case byte[] bytes -> "\\x" + HexFormat.of().formatHex(bytes);
          case BigDecimal money -> money.toPlainString();
          case SpecialValueDecimal number ->
              number.getDecimalValue().map(BigDecimal::toPlainString).orElse("NaN");
          case LocalDate day -> dated(day, "");
          case Instant civil -> dated(civil.atOffset(ZoneOffset.UTC), "");
          case OffsetDateTime moment -> dated(moment.withOffsetSameInstant(ZoneOffset.UTC), "+00");
          default -> value.toString();
        };
  }

  private static String dated(OffsetDateTime moment, String zone) {
    return dated(moment.toLocalDate(), " " + time(moment.toLocalTime()) + zone);
  }

  private static String dated(LocalDate day, String rest) {
    int year = day.getYear();
    return date(year > 0 ? year : 1 - year, day.getMonthValue(), day.getDayOfMonth())
        + rest
        + (year > 0 ? "" : " BC");
  }
}
