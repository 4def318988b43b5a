package dev.freshet.replicate.debezium;

import io.debezium.spi.converter.CustomConverter;
import io.debezium.spi.converter.RelationalColumn;
import java.time.LocalTime;
import java.util.Properties;
import org.apache.kafka.connect.data.SchemaBuilder;

/// Takes the place of Debezium's conversions, which round, clamp and fill in defaults. Every value
/// becomes text, so that the log's values are read by the same code as a snapshot's.
public abstract class TextConverter implements CustomConverter<SchemaBuilder, RelationalColumn> {
  protected abstract String text(Object value);

  @Override
  public void configure(Properties settings) {}

  @Override
  public void converterFor(
      RelationalColumn column, ConverterRegistration<SchemaBuilder> registration) {
    registration.register(
        SchemaBuilder.string().optional(), value -> value == null ? null : text(value));
  }

  /// A date as both databases write it, whether or not it is one.
  protected static String date(int year, int month, int day) {
    return digits(year, 4) + "-" + digits(month, 2) + "-" + digits(day, 2);
  }

  protected static String time(long hours, int minutes, int seconds, int nanos) {
    String fraction = nanos == 0 ? "" : "." + digits(nanos, 9).replaceFirst("0+$", "");
    return digits(hours, 2) + ":" + digits(minutes, 2) + ":" + digits(seconds, 2) + fraction;
  }

  protected static String time(LocalTime time) {
    return time(time.getHour(), time.getMinute(), time.getSecond(), time.getNano());
  }

  private static String digits(long number, int width) {
    String text = Long.toString(number);
    return "0".repeat(Math.max(0, width - text.length())) + text;
  }
}
