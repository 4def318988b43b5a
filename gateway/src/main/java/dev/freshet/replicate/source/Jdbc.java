package dev.freshet.replicate.source;

import static java.util.Objects.requireNonNullElse;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/// Small queries, and what their failures mean.
public final class Jdbc {
  /// SQLSTATE prefixes: a lost connection, a shutdown, too many connections, a deadlock, an object
  /// in use, and a table or column that went while it was being read.
  private static final Pattern PASSING =
      Pattern.compile("(08|57|53300|40|55006|70100|42P01|42703|42S02|42S22).*");

  private Jdbc() {}

  /// Each row's values as text, with NULL as the empty string.
  public static List<List<String>> rows(Connection connection, String sql, String... parameters)
      throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setString(i + 1, parameters[i]);
      }
      try (ResultSet result = statement.executeQuery()) {
        return rows(result);
      }
    }
  }

  /// Runs a statement that takes no parameters, and gives its rows if it has any.
  public static List<List<String>> run(Connection connection, String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      return statement.execute(sql) ? rows(statement.getResultSet()) : List.of();
    }
  }

  /// The first value of the first row, or the empty string.
  public static String value(Connection connection, String sql, String... parameters)
      throws SQLException {
    List<List<String>> rows = rows(connection, sql, parameters);
    return rows.isEmpty() ? "" : rows.getFirst().getFirst();
  }

  /// Closes a connection without reading what it has yet to receive.
  public static void abort(Connection connection) {
    try {
      connection.abort(Runnable::run);
    } catch (SQLException e) {
      throw failure(e);
    }
  }

  public static FreshetException failure(SQLException e) {
    String state = requireNonNullElse(e.getSQLState(), "");
    Reason reason = PASSING.matcher(state).matches() ? Reason.BACKEND_ERROR : Reason.INVALID;
    return new FreshetException(reason, "The source says: " + e.getMessage(), e);
  }

  private static List<List<String>> rows(ResultSet result) throws SQLException {
    List<List<String>> rows = new ArrayList<>();
    int width = result.getMetaData().getColumnCount();
    while (result.next()) {
      List<String> row = new ArrayList<>();
      for (int i = 1; i <= width; i++) {
        row.add(requireNonNullElse(result.getString(i), ""));
      }
      rows.add(row);
    }
    return rows;
  }
}
