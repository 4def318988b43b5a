package dev.freshet.storage.segment;

import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.vector.LongVector;
import java.time.LocalDate;

/// Finds the partition of each row, as a key that sorts as partitions do, and names it.
public final class Partitions {
  public static final String OF_NULLS = "__NULL__";
  public static final String OUT_OF_RANGE = "__UNPARTITIONED__";

  static final String TOMBSTONES = "__TOMBSTONES__";

  /// No partition starts here: a range ends before it, and so does time.
  static final long UNPARTITIONED = Long.MAX_VALUE;

  private static final int HOURS_PER_DAY = 24;
  private static final long MICROS_PER_HOUR = Longs.MICROS_PER_DAY / HOURS_PER_DAY;

  /// BigQuery gives time partitions to these days alone.
  private static final long FIRST_DAY = LocalDate.of(1960, 1, 1).toEpochDay();

  private static final long LAST_DAY = LocalDate.of(2159, 12, 31).toEpochDay();

  private Partitions() {}

  /// Where each row's partition starts: the integer, or the hour since 1970. NULL stays NULL.
  public static LongVector keys(Partitioning partitioning, LongVector column) {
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
  public static String id(Partitioning partitioning, LongVector keys, int row) {
    long key = keys.values()[row];
    if (keys.isNull(row)) {
      return OF_NULLS;
    }
    if (key == UNPARTITIONED) {
      return OUT_OF_RANGE;
    }
    if (!(partitioning instanceof Partitioning.ByTime time)) {
      return Long.toString(key);
    }
    LocalDate day = LocalDate.ofEpochDay(Math.floorDiv(key, HOURS_PER_DAY));
    long month = 100L * day.getYear() + day.getMonthValue();
    long date = 100 * month + day.getDayOfMonth();
    return Long.toString(
        switch (time.unit()) {
          case HOUR -> 100 * date + Math.floorMod(key, HOURS_PER_DAY);
          case DAY -> date;
          case MONTH -> month;
          case YEAR -> day.getYear();
        });
  }

  /// Each TIMESTAMP, moved back to the start of its partition if it has one.
  static LongVector truncate(Partitioning.Unit unit, LongVector times) {
    long[] starts = new long[times.size()];
    for (int row = 0; row < starts.length; row++) {
      long key = timeKey(unit, times.type(), times.values()[row]);
      starts[row] = key == UNPARTITIONED ? times.values()[row] : key * MICROS_PER_HOUR;
    }
    return new LongVector(times.type(), starts.length, starts, times.nulls());
  }

  private static long rangeKey(Partitioning.ByRange range, long value) {
    if (value < range.start() || value >= range.end()) {
      return UNPARTITIONED;
    }
    return value - Long.remainderUnsigned(value - range.start(), range.interval());
  }

  static long timeKey(Partitioning.Unit unit, ScalarType type, long value) {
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
