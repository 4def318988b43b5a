package dev.freshet.replicate.mysql;

import dev.freshet.replicate.debezium.TextConverter;
import io.debezium.connector.binlog.event.BinlogDateTimeValue;
import io.debezium.connector.binlog.event.BinlogDateValue;
import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.LocalDateTime;
import java.time.Year;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.BitSet;

/// Writes the binary log's values as text. The log does not say which integers are unsigned, or how
/// bytes are encoded, so [MySqlType] finishes the work: a byte here is one character.
public final class BinlogText extends TextConverter {
  private static final int ZERO_YEAR = 1900;

  @Override
  protected String text(Object value) {
    return switch (value) {
      case byte[] bytes -> new String(bytes, StandardCharsets.ISO_8859_1);
      case BigDecimal number -> number.toPlainString();
      case BitSet bits -> bits.isEmpty() ? "0" : Long.toUnsignedString(bits.toLongArray()[0]);
      case Year year -> year.getValue() == ZERO_YEAR ? "0" : year.toString();
      case BinlogDateTimeValue odd ->
          date(odd.getYear(), odd.getMonth(), odd.getDay())
              + " "
              + time(odd.getHour(), odd.getMinute(), odd.getSecond(), odd.getNanos());
      case BinlogDateValue odd -> date(odd.getYear(), odd.getMonth(), odd.getDay());
      case LocalDateTime civil -> civil.toLocalDate() + " " + time(civil.toLocalTime());
      case ZonedDateTime moment ->
          text(LocalDateTime.ofInstant(moment.toInstant(), ZoneOffset.UTC));
      case Duration span -> {
        Duration size = span.abs();
        yield (span.isNegative() ? "-" : "")
            + time(size.toHours(), size.toMinutesPart(), size.toSecondsPart(), size.toNanosPart());
      }
      default -> value.toString();
    };
  }
}
