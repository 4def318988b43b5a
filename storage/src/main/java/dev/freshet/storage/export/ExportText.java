package dev.freshet.storage.export;

import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;

/// Values as BigQuery spells them in CSV and JSON files.
final class ExportText {
  private ExportText() {}

  static String of(ScalarType type, Object value) {
    return value instanceof Instant instant
        ? ValueText.format(
                ScalarType.DATETIME,
                LocalDateTime.ofInstant(instant, ZoneOffset.UTC),
                ZoneOffset.UTC)
            + " UTC"
        : ValueText.iso(type, value);
  }
}
