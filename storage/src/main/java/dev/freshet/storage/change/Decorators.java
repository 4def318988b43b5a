package dev.freshet.storage.change;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.type.ValueText;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.ResolverStyle;
import java.util.Locale;

/// The partition ids in names such as `events$20250131`.
final class Decorators {
  private static final DateTimeFormatter HOUR =
      DateTimeFormatter.ofPattern("uuuuMMddHH", Locale.ROOT)
          .withResolverStyle(ResolverStyle.STRICT);

  private Decorators() {}

  /// When the time partition with this id starts.
  static Instant start(Partitioning.Unit unit, String id) {
    String form =
        switch (unit) {
          case HOUR -> "YYYYMMDDHH";
          case DAY -> "YYYYMMDD";
          case MONTH -> "YYYYMM";
          case YEAR -> "YYYY";
        };
    try {
      if (id.length() == form.length()) {
        String hour = id + "0000010100".substring(id.length());
        return LocalDateTime.parse(hour, HOUR).toInstant(ZoneOffset.UTC);
      }
    } catch (DateTimeException _) {
      // Refused below, like an id of the wrong length.
    }
    throw FreshetException.invalid(
        "Invalid partition decorator $%s: expected %s".formatted(ValueText.excerpt(id), form));
  }
}
