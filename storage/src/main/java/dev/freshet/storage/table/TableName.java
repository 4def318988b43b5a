package dev.freshet.storage.table;

/// A table's or a view's full name.
public record TableName(DatasetName dataset, String table) {
  /// The spelling of BigQuery's messages.
  @Override
  public String toString() {
    return dataset + "." + table;
  }
}
