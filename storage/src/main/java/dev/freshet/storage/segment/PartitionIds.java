package dev.freshet.storage.segment;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.LongVector;
import java.time.DateTimeException;
import java.time.LocalDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/// Checks the partition that a user names, so that a slip is never taken for an empty partition.
public final class PartitionIds {
  private static final DateTimeFormatter HOUR =
      DateTimeFormatter.ofPattern("uuuuMMddHH", Locale.ROOT);

  /// Supplies the month, day and hour that an id leaves out.
  private static final String FIRST_HOUR = "0000010100";

  private PartitionIds() {}

  /// The table's partitioning, which has a partition `id`.
  public static Partitioning check(Entity.Table table, String id) {
    if (id.equals("__PARTITIONS_SUMMARY__")) {
      throw FreshetException.notImplemented(
          "the meta-table $" + id + "; query INFORMATION_SCHEMA.PARTITIONS");
    }
    Partitioning partitioning = table.layout().partitioning();
    if (partitioning == null) {
      throw FreshetException.invalid(
          "Invalid partition decorator $%s: table %s is not partitioned"
              .formatted(id, table.name()));
    }
    boolean isSpecial = id.equals(Partitions.OF_NULLS) || id.equals(Partitions.OUT_OF_RANGE);
    if (!isSpecial && !isOrdinary(partitioning, id)) {
      throw FreshetException.invalid(
          "Invalid partition decorator $%s for table %s: expected %s"
              .formatted(id, table.name(), form(partitioning)));
    }
    return partitioning;
  }

  /// Whether a row at the start that `id` spells gets that id.
  private static boolean isOrdinary(Partitioning partitioning, String id) {
    try {
      LongVector start =
          partitioning instanceof Partitioning.ByRange
              ? one(ScalarType.INT64, Long.parseLong(id))
              : one(ScalarType.DATETIME, Longs.unbox(startTime(id)));
      return Partitions.id(partitioning, Partitions.keys(partitioning, start), 0).equals(id);
    } catch (NumberFormatException | DateTimeException _) {
      return false;
    }
  }

  /// When a time partition begins, in UTC.
  public static LocalDateTime startTime(String id) {
    String rest = FIRST_HOUR.substring(Math.min(id.length(), FIRST_HOUR.length()));
    return LocalDateTime.parse(id + rest, HOUR);
  }

  private static LongVector one(ScalarType type, long value) {
    return new LongVector(type, 1, new long[] {value}, null);
  }

  private static String form(Partitioning partitioning) {
    return switch (partitioning) {
      case Partitioning.ByRange range -> "the start of a range, such as " + range.start();
      case Partitioning.ByTime time ->
          switch (time.unit()) {
            case HOUR -> "YYYYMMDDHH";
            case DAY -> "YYYYMMDD";
            case MONTH -> "YYYYMM";
            case YEAR -> "YYYY";
          };
    };
  }
}
