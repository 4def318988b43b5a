package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.notImplemented;

import dev.freshet.sql.syntax.Manipulation;

/// Binds DML.
final class ManipulationBinder {
  private ManipulationBinder() {}

  static BoundStatement bind(Analysis analysis, Manipulation statement) {
    return switch (statement) {
      case Manipulation.InsertValues insert ->
          new InsertBinder(analysis, insert.table(), insert.columns()).values(insert.rows());
      case Manipulation.InsertQuery insert ->
          new InsertBinder(analysis, insert.table(), insert.columns()).query(insert.query());
      default -> throw notImplemented("UPDATE, DELETE, MERGE and TRUNCATE");
    };
  }
}
