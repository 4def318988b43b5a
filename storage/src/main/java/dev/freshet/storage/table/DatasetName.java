package dev.freshet.storage.table;

/// A dataset's full name.
public record DatasetName(String project, String dataset) {
  public TableName table(String table) {
    return new TableName(this, table);
  }

  /// The spelling of BigQuery's messages.
  @Override
  public String toString() {
    return project + ":" + dataset;
  }
}
