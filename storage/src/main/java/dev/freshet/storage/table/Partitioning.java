package dev.freshet.storage.table;

/// How a table's rows are divided by the value of one column.
public sealed interface Partitioning {
  /// The id of the hidden TIMESTAMP column that says when a row was written.
  int INGESTION_TIME = -2;

  int columnId();

  default boolean byIngestionTime() {
    return columnId() == INGESTION_TIME;
  }

  /// The span of a time partition, in UTC.
  enum Unit {
    HOUR,
    DAY,
    MONTH,
    YEAR
  }

  /// By a DATE, DATETIME or TIMESTAMP column, or by [#INGESTION_TIME].
  record ByTime(int columnId, Unit unit) implements Partitioning {}

  /// By an INT64 column, in steps from `start` up to `end`. Other values share one partition.
  record ByRange(int columnId, long start, long end, long interval) implements Partitioning {}
}
