package dev.freshet.storage.table;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.type.Type;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// A function or a procedure in SQL. Its name does not clash with a table's.
///
/// @param returnType a scalar function's, if it is declared
/// @param returnColumns a table function's, if they are declared
/// @param body an expression, a query, or a procedure's block
/// @param defaultDataset the one that a function's unqualified names were written against
public record Routine(
    TableName name,
    Kind kind,
    List<Parameter> parameters,
    @Nullable Type returnType,
    List<Field> returnColumns,
    String body,
    @Nullable DatasetName defaultDataset,
    @Nullable String description,
    Times times) {
  public Routine {
    parameters = List.copyOf(parameters);
    returnColumns = List.copyOf(returnColumns);
  }

  /// BigQuery's `routineType`.
  public enum Kind {
    SCALAR_FUNCTION("FUNCTION"),
    TABLE_VALUED_FUNCTION("TABLE FUNCTION"),
    PROCEDURE("PROCEDURE");

    private final String keywords;

    Kind(String keywords) {
      this.keywords = keywords;
    }

    /// What follows CREATE or DROP.
    public String keywords() {
      return keywords;
    }
  }

  /// Which way a procedure's argument is passed.
  public enum Mode {
    IN,
    OUT,
    INOUT
  }

  /// One of its parameters.
  ///
  /// @param type none for ANY TYPE
  /// @param mode none unless it was written, which means IN
  public record Parameter(String name, @Nullable Type type, @Nullable Mode mode) {
    public boolean isOutput() {
      return mode == Mode.OUT || mode == Mode.INOUT;
    }
  }

  public Routine with(Times changed) {
    return new Routine(
        name,
        kind,
        parameters,
        returnType,
        returnColumns,
        body,
        defaultDataset,
        description,
        changed);
  }

  public static FreshetException notFound(TableName name) {
    return new FreshetException(Reason.NOT_FOUND, "Not found: Routine " + name);
  }
}
