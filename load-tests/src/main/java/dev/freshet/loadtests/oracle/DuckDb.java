package dev.freshet.loadtests.oracle;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.sql.Array;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.sql.Struct;
import java.sql.Timestamp;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/// An embedded DuckDB that never fetches an extension. Its values have the classes of a Freshet
/// [dev.freshet.loadtests.client.Result].
public final class DuckDb implements AutoCloseable {
  private final Connection connection;

  private DuckDb(String location, int threads) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("autoinstall_known_extensions", "false");
    settings.setProperty("autoload_known_extensions", "false");
    settings.setProperty("threads", String.valueOf(threads));
    connection = DriverManager.getConnection("jdbc:duckdb:" + location, settings);
  }

  public static DuckDb inMemory() throws SQLException {
    return new DuckDb("", 1);
  }

  public static DuckDb open(Path file, int threads) throws SQLException {
    return new DuckDb(file.toString(), threads);
  }

  /// A path as a string literal.
  public static String quote(Path path) {
    return "'" + path.toString().replace("'", "''") + "'";
  }

  public void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.execute(sql);
    }
  }

  public List<List<@Nullable Object>> query(String sql) throws SQLException {
    try (Statement statement = connection.createStatement();
        ResultSet results = statement.executeQuery(sql)) {
      int columns = results.getMetaData().getColumnCount();
      List<List<@Nullable Object>> rows = new ArrayList<>();
      while (results.next()) {
        List<@Nullable Object> row = new ArrayList<>(columns);
        for (int column = 1; column <= columns; column++) {
          row.add(value(results.getObject(column)));
        }
        rows.add(row);
      }
      return rows;
    }
  }

  private static @Nullable Object value(@Nullable Object value) throws SQLException {
    return switch (value) {
      case null -> null;
      case Double _, BigDecimal _ -> value;
      case Number integer -> new BigDecimal(integer.toString());
      case Timestamp timestamp -> timestamp.toLocalDateTime();
      case Array array -> values((Object[]) array.getArray());
      case Struct struct -> values(struct.getAttributes());
      default -> value;
    };
  }

  private static List<@Nullable Object> values(Object[] elements) throws SQLException {
    List<@Nullable Object> values = new ArrayList<>();
    for (Object element : elements) {
      values.add(value(element));
    }
    return values;
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
