package dev.freshet.storage.segment;

import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.LongVector;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.Locale;

/// Finds the partition of each row, as a key that sorts as partitions do, and names it.
final class Partitions {
  /// No partition starts here: a range ends before it, and so does time.
  private static final long UNPARTITIONED = Long.MAX_VALUE;

  private static final int HOURS_PER_DAY = 24;
  private static final long MICROS_PER_HOUR = Longs.MICROS_PER_DAY / HOURS_PER_DAY;

  /// BigQuery gives time partitions to these days alone.
  private static final long FIRST_DAY = LocalDate.of(1960, 1, 1).toEpochDay();

  private static final long LAST_DAY = LocalDate.of(2159, 12, 31).toEpochDay();

  private Partitions() {}

  /// Where each row's partition starts: the integer, or the hour since 1970. NULL stays NULL.
  static LongVector keys(Partitioning partitioning, LongVector column) {
    long[] values = column.values();
    long[] keys = new long[column.size()];
    for (int row = 0; row < keys.length; row++) {
      keys[row] =
          switch (partitioning) {
            case Partitioning.ByRange range -> rangeKey(range, values[row]);
            case Partitioning.ByTime time -> timeKey(time.unit(), column.type(), values[row]);
          };
    }
    return new LongVector(ScalarType.INT64, keys.length, keys, column.nulls());
  }

  /// BigQuery's id for the partition of one row of [#keys].
  static String id(Partitioning partitioning, LongVector keys, int row) {
    long key = keys.values()[row];
    if (keys.isNull(row)) {
      return "__NULL__";
    }
    if (key == UNPARTITIONED) {
      return "__UNPARTITIONED__";
    }
    if (!(partitioning instanceof Partitioning.ByTime time)) {
      return Long.toString(key);
    }
    String pattern =
        switch (time.unit()) {
          case HOUR -> "uuuuMMddHH";
          case DAY -> "uuuuMMdd";
          case MONTH -> "uuuuMM";
          case YEAR -> "uuuu";
        };
    return DateTimeFormatter.ofPattern(pattern, Locale.ROOT)
        .format(Longs.instant(key * MICROS_PER_HOUR).atOffset(ZoneOffset.UTC));
  }

  private static long rangeKey(Partitioning.ByRange range, long value) {
    if (value < range.start() || value >= range.end()) {
      return UNPARTITIONED;
    }
    return value - Long.remainderUnsigned(value - range.start(), range.interval());
  }

  private static long timeKey(Partitioning.Unit unit, ScalarType type, long value) {
    long hour =
        type == ScalarType.DATE ? value * HOURS_PER_DAY : Math.floorDiv(value, MICROS_PER_HOUR);
    long day = Math.floorDiv(hour, HOURS_PER_DAY);
    if (day < FIRST_DAY || day > LAST_DAY) {
      return UNPARTITIONED;
    }
    return switch (unit) {
      case HOUR -> hour;
      case DAY -> HOURS_PER_DAY * day;
      case MONTH -> HOURS_PER_DAY * LocalDate.ofEpochDay(day).withDayOfMonth(1).toEpochDay();
      case YEAR -> HOURS_PER_DAY * LocalDate.ofEpochDay(day).withDayOfYear(1).toEpochDay();
    };
  }
}
