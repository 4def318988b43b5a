package dev.freshet.engine.function.scalar;

import static dev.freshet.engine.function.scalar.Declaration.function;
import static dev.freshet.storage.type.Longs.MICROS_PER_DAY;
import static dev.freshet.storage.type.ScalarType.DATE;
import static dev.freshet.storage.type.ScalarType.DATETIME;
import static dev.freshet.storage.type.ScalarType.TIME;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;

import dev.freshet.engine.function.CallSite;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;

/// Dates and times to and from text, by a [TemporalFormat].
final class TemporalTextFunctions {
  static final List<Declaration> ALL =
      List.of(
          formatting(DATE, "DATE|DATETIME|TIMESTAMP")
              .example("FORMAT_DATE('%a %e %b %Y', DATE '2024-02-29')", "'Thu 29 Feb 2024'"),
          formatting(DATETIME, "DATETIME|TIMESTAMP")
              .example("FORMAT_DATETIME('%FT%R', DATETIME '2024-02-29')", "'2024-02-29T00:00'"),
          formatting(TIME, "TIME")
              .example("FORMAT_TIME('%I:%M %p', TIME '15:30:00')", "'03:30 PM'"),
          formatting(TIMESTAMP, "TIMESTAMP|DATETIME")
              .preparedRows("STRING, TIMESTAMP, STRING -> STRING", TemporalTextFunctions::format)
              .example(
                  "FORMAT_TIMESTAMP('%R%Ez', TIMESTAMP '2024-01-01', 'Asia/Kolkata')",
                  "'05:30+05:30'"),
          parsing(DATE).example("PARSE_DATE('%d/%m/%y', '29/02/24')", "DATE '2024-02-29'"),
          parsing(DATETIME)
              .example("PARSE_DATETIME('%Y %j %H', '2024 60 7')", "DATETIME '2024-02-29 07:00:00'"),
          parsing(TIME).example("PARSE_TIME('%I%p', '12am')", "TIME '00:00:00'"),
          parsing(TIMESTAMP)
              .example(
                  "PARSE_TIMESTAMP('%F %T%z', '2024-01-01 09:00:00+0900')",
                  "TIMESTAMP '2024-01-01 00:00:00'"),
          function("STRING(x[, zone])", "A date or time as CAST writes it, or a JSON string.")
              .example("STRING(TIMESTAMP '2024-01-01', '+01')", "'2024-01-01 01:00:00+01'")
              .preparedRows("TIMESTAMP, STRING? -> STRING", TemporalTextFunctions::canonical)
              .preparedRows("DATE|DATETIME|TIME -> STRING", TemporalTextFunctions::canonical)
              .rows("JSON -> STRING", row -> JsonConversions.toText(row.json(0))));

  private TemporalTextFunctions() {}

  private static Declaration formatting(ScalarType type, String types) {
    return function(
            "FORMAT_" + type + (type == TIMESTAMP ? "(format, x[, zone])" : "(format, x)"),
            "A " + type + " as text.")
        .preparedRows("STRING, " + types + " -> STRING", TemporalTextFunctions::format);
  }

  private static Declaration parsing(ScalarType type) {
    boolean isZoned = type == TIMESTAMP;
    return function(
            "PARSE_" + type + (isZoned ? "(format, text[, zone])" : "(format, text)"),
            "A " + type + " from text.")
        .preparedRows(
            (isZoned ? "STRING, STRING, STRING? -> " : "STRING, STRING -> ") + type,
            site -> {
              Compiled<TemporalFormat> formats = new Compiled<>(0, TemporalFormat::of);
              TimeZones zones = new TimeZones(site, 2);
              return row -> TemporalReader.read(formats.at(row), row.text(1), type, zones.at(row));
            });
  }

  private static RowFunction format(CallSite site) {
    ScalarType type = (ScalarType) site.argumentTypes().get(1);
    Compiled<TemporalFormat> formats = new Compiled<>(0, TemporalFormat::of);
    TimeZones zones = new TimeZones(site, 2);
    return row -> {
      long micros = type == DATE ? row.integer(1) * MICROS_PER_DAY : row.integer(1);
      ZoneId zone = type == TIMESTAMP ? zones.at(row) : ZoneOffset.UTC;
      return TemporalWriter.write(formats.at(row), type, Longs.instant(micros).atZone(zone));
    };
  }

  private static RowFunction canonical(CallSite site) {
    TimeZones zones = new TimeZones(site, 1);
    return row -> ValueText.format((ScalarType) row.type(0), row.value(0), zones.at(row));
  }
}
