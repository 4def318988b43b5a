package dev.freshet.loadtests.benchmark;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/// Tables, and queries over them that are both GoogleSQL and DuckDB's SQL.
public interface Workload {
  /// Names the workload at its size. It is the dataset's name, and the name of its data's folder.
  String name();

  List<Table> tables();

  List<Query> queries() throws IOException;

  /// A table's definition and the source of its rows.
  ///
  /// @param columns the column list of its CREATE TABLE, in types that both engines know
  record Table(String name, String columns, CsvSource source) {}

  /// Writes a table's rows, under a header. The same rows come every time.
  @FunctionalInterface
  interface CsvSource {
    void writeTo(Path file) throws IOException;
  }

  /// A query whose ORDER BY, if it has many rows, leaves no ties.
  ///
  /// @param duckDbSql the same text, unless a function goes by another name there
  record Query(int number, String sql, String duckDbSql) {
    public Query(int number, String sql) {
      this(number, sql, sql);
    }
  }
}
