package dev.freshet.storage.table;

/// The numeric settings of a dataset, table or view. The log stores them by these names.
public enum Option {
  /// When a table or view ceases to exist, since 1970.
  EXPIRATION_MILLIS,
  /// How long after its end a time partition is deleted.
  PARTITION_EXPIRATION_MILLIS,
  /// 1 if a query of the table must filter on its partitioning column.
  REQUIRE_PARTITION_FILTER,
  /// How long a dataset's new tables last, unless they say otherwise.
  DEFAULT_TABLE_EXPIRATION_MILLIS,
  /// The partition expiration of a dataset's new tables, unless they say otherwise.
  DEFAULT_PARTITION_EXPIRATION_MILLIS,
  /// A dataset's retention window, as BigQuery sets it.
  MAX_TIME_TRAVEL_HOURS,
  /// A dataset's retention window, which takes precedence over the hours.
  RETENTION_SECONDS,
  /// The [ColumnRounding] of a dataset's new tables, or of a table's new columns.
  DEFAULT_ROUNDING_MODE,
  /// 1 or 0. This and the next two are a materialized view's, and are only reported back.
  ENABLE_REFRESH,
  REFRESH_INTERVAL_MILLIS,
  /// 1 or 0.
  ALLOW_NON_INCREMENTAL_DEFINITION
}
