package dev.freshet.replicate.mysql;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import dev.freshet.replicate.debezium.Capture;
import dev.freshet.replicate.source.ChangeLog;
import dev.freshet.replicate.source.Database;
import dev.freshet.replicate.source.Jdbc;
import dev.freshet.replicate.source.Login;
import dev.freshet.replicate.source.Snapshot;
import dev.freshet.replicate.source.SourceColumn;
import dev.freshet.replicate.source.SourceTable;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.mariadb.jdbc.Driver;

/// A database of MySQL or MariaDB. The stream keeps nothing there.
public final class MySql implements Database {
  /// Each setting's only value that works, where the server has the setting.
  private static final Map<String, String> SETTINGS =
      new TreeMap<>(
          Map.of(
              "log_bin", "ON",
              "binlog_format", "ROW",
              "binlog_row_image", "FULL",
              "log_bin_compress", "OFF",
              "binlog_transaction_compression", "OFF",
              "binlog_row_value_options", ""));

  /// The log's client tells of every connection. This reference keeps its logger's level.
  private static final Logger CLIENT_LOG = Logger.getLogger("com.github.shyiko");

  static {
    CLIENT_LOG.setLevel(Level.OFF);
  }

  private final Login login;
  private final String slot;
  private final List<String> schemas;
  private final Connection connection;
  private final boolean isMariaDb;

  /// Connects.
  ///
  /// @param tables patterns. One such as `other.*` brings in another database of the server.
  public MySql(Login login, String slot, List<String> tables) throws SQLException {
    this.login = login;
    this.slot = slot;
    schemas =
        Stream.concat(
                Stream.of(login.database()),
                tables.stream()
                    .filter(it -> it.contains("."))
                    .map(it -> it.substring(0, it.indexOf('.'))))
            .distinct()
            .toList();
    connection = connect();
    isMariaDb = Jdbc.value(connection, "SELECT VERSION()").contains("MariaDB");
    if (!isMariaDb) {
      Jdbc.run(connection, "SET information_schema_stats_expiry = 0");
    }
  }

  static String quote(String name) {
    return '`' + name.replace("`", "``") + '`';
  }

  @Override
  public String defaultSchema() {
    return login.database();
  }

  @Override
  public String server() throws SQLException {
    return Jdbc.value(connection, isMariaDb ? "SELECT @@server_id" : "SELECT @@server_uuid")
        + "/"
        + login.database();
  }

  @Override
  public List<SourceTable> tables() throws SQLException {
    List<SourceTable> tables = new ArrayList<>();
    for (String schema : schemas) {
      tables.addAll(MySqlCatalog.tables(connection, schema, isMariaDb));
    }
    return tables;
  }

  @Override
  public List<String> lacks() throws SQLException {
    List<String> lacks = new ArrayList<>();
    for (List<String> row : Jdbc.run(connection, "SHOW GLOBAL VARIABLES LIKE '%bin%'")) {
      String needed = SETTINGS.get(row.getFirst());
      if (needed != null && !needed.equals(row.get(1))) {
        lacks.add(
            "%s is %s. Set it to '%s' in the server's configuration"
                .formatted(row.getFirst(), row.get(1), needed));
      }
    }
    List<String> grants =
        Jdbc.run(connection, "SHOW GRANTS").stream()
            .map(List::getFirst)
            .filter(it -> it.contains(" ON *.* "))
            .toList();
    List<String> privileges =
        new ArrayList<>(
            List.of("REPLICATION SLAVE", isMariaDb ? "BINLOG MONITOR" : "REPLICATION CLIENT"));
    if (!isMariaDb) {
      privileges.add("RELOAD");
    }
    for (String privilege : privileges) {
      if (grants.stream()
          .noneMatch(grant -> grant.contains(privilege) || grant.contains("ALL PRIVILEGES"))) {
        lacks.add(
            "The user lacks a privilege. Run GRANT %s ON *.* TO %s"
                .formatted(privilege, quote(login.user())));
      }
    }
    if (!isMariaDb && MySql.class.getResource("/com/mysql/cj/jdbc/Driver.class") == null) {
      lacks.add(
          "MySQL needs Connector/J, which its licence keeps out of Freshet. Set"
              + " FRESHET_MYSQL_DRIVER to its jar");
    }
    if (login.rootCertificate() != null) {
      lacks.add(
          "sslrootcert is not implemented for MySQL and MariaDB. Add the authority to Java's trust"
              + " store");
    }
    return lacks;
  }

  @Override
  public List<String> lacks(SourceTable table, boolean isLog) throws SQLException {
    List<String> lacks = new ArrayList<>();
    if (!table.storage().equals("InnoDB")) {
      lacks.add(
          "%s is kept by %s, which has no snapshots. Convert it to InnoDB, or leave it out with --tables"
              .formatted(table.qualifiedName(), table.storage()));
    }
    return lacks;
  }

  @Override
  public List<String> cautions(SourceTable table) throws SQLException {
    return Jdbc.run(connection, "SHOW CREATE TABLE " + name(table))
            .getFirst()
            .get(1)
            .matches("(?s).* ON (DELETE|UPDATE) (CASCADE|SET NULL).*")
        ? List.of(
            "Warning: a foreign key of %s cascades. The server does not log what that changes, so the copy will miss it"
                .formatted(table.qualifiedName()))
        : List.of();
  }

  /// The binary log has every table.
  @Override
  public void publish(List<SourceTable> tables) {}

  @Override
  public long startLog() throws SQLException {
    return head();
  }

  @Override
  public Optional<String> lossAt(long position) throws SQLException {
    boolean kept =
        files().stream()
            .anyMatch(
                file -> Binlog.position(file.getFirst(), 0) <= position && position <= end(file));
    return kept
        ? Optional.empty()
        : Optional.of("The server no longer has its binary log at " + describe(position));
  }

  /// Debezium learns the tables from the catalog at each start.
  @Override
  public boolean readsAcrossAlters() {
    return false;
  }

  @Override
  public ChangeLog log(long from, List<SourceTable> tables) throws SQLException {
    Map<String, String> settings = new HashMap<>(BinlogSettings.of(login, isMariaDb, usesTls()));
    // Each reader of the log needs an id that no other has.
    settings.put(
        "database.server.id", Long.toString((1L << 30) + (slot.hashCode() & ((1 << 30) - 1))));
    String file =
        files().stream()
            .map(List::getFirst)
            .filter(name -> Binlog.fileNumber(Binlog.position(name, 0)) == Binlog.fileNumber(from))
            .findAny()
            .orElseThrow(
                () -> new FreshetException(Reason.BACKEND_ERROR, "The binary log was purged"));
    Map<String, Object> offset = Map.of("file", file, "pos", Binlog.offset(from));
    return new Binlog(new Capture(login, tables, BinlogText.class, settings, offset), from, tables);
  }

  @Override
  public long head() throws SQLException {
    return end(files().getLast());
  }

  @Override
  public long retainedBytes(long position) throws SQLException {
    return files().stream()
        .filter(file -> end(file) > position)
        .mapToLong(
            file -> (end(file) - Math.max(position, Binlog.position(file.getFirst(), 0))) / 2)
        .sum();
  }

  @Override
  public String describe(long position) {
    return "%06d:%d".formatted(Binlog.fileNumber(position), Binlog.offset(position));
  }

  /// MariaDB says where a snapshot stands in the log. MySQL's writes must be held for a moment.
  @Override
  public Snapshot snapshot(List<SourceTable> tables) throws SQLException {
    Connection reader = connect();
    try {
      Jdbc.run(reader, "SET SESSION TRANSACTION ISOLATION LEVEL REPEATABLE READ");
      Jdbc.run(reader, "SET net_write_timeout = 3600, lock_wait_timeout = 10");
      if (!isMariaDb) {
        Jdbc.run(reader, "FLUSH TABLES WITH READ LOCK");
      }
      Jdbc.run(reader, "START TRANSACTION WITH CONSISTENT SNAPSHOT");
      if (isMariaDb) {
        List<List<String>> place = Jdbc.run(reader, "SHOW STATUS LIKE 'binlog\\_snapshot\\_%'");
        return new Snapshot(
            reader, Binlog.position(place.get(0).get(1), Long.parseLong(place.get(1).get(1))));
      }
      long position = head();
      Jdbc.run(reader, "UNLOCK TABLES");
      return new Snapshot(reader, position);
    } catch (SQLException e) {
      Jdbc.abort(reader);
      throw e;
    }
  }

  @Override
  public String select(SourceTable table) {
    return table.columns().stream()
        .map(column -> MySqlType.of(column).selection(quote(column.name())))
        .collect(joining(", ", "SELECT ", " FROM " + name(table)));
  }

  @Override
  public long estimateRows(SourceTable table) throws SQLException {
    String estimate =
        "SELECT COALESCE(MAX(table_rows), 0) FROM information_schema.tables WHERE table_schema = ?"
            + " AND table_name = ?";
    return Long.parseLong(Jdbc.value(connection, estimate, table.schema(), table.name()));
  }

  @Override
  public Function<String, Object> decoder(SourceColumn column) {
    return MySqlType.of(column).decoder();
  }

  @Override
  public void remove() {}

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw Jdbc.failure(e);
    }
  }

  private boolean usesTls() throws SQLException {
    return !Jdbc.run(connection, "SHOW SESSION STATUS LIKE 'Ssl_cipher'")
        .getFirst()
        .get(1)
        .isEmpty();
  }

  private static String name(SourceTable table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  private List<List<String>> files() throws SQLException {
    return Jdbc.run(connection, "SHOW BINARY LOGS");
  }

  private static long end(List<String> file) {
    return Binlog.position(file.getFirst(), Long.parseLong(file.get(1)));
  }

  /// The driver has no mode that merely prefers TLS.
  private Connection connect() throws SQLException {
    try {
      return connect(login.tls());
    } catch (SQLException e) {
      if (login.tls().equals("prefer")
          && String.valueOf(e.getMessage()).contains("ssl not enabled")) {
        return connect("disable");
      }
      throw e;
    }
  }

  private Connection connect(String tls) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("user", login.user());
    settings.setProperty("password", requireNonNullElse(login.password(), ""));
    settings.setProperty("database", login.database());
    settings.setProperty("allowLocalInfile", "false");
    settings.setProperty("sessionVariables", "time_zone='+00:00',sql_mode=''");
    settings.setProperty("sslMode", tls.equals("prefer") || tls.equals("require") ? "trust" : tls);
    return requireNonNull(
        new Driver()
            .connect("jdbc:mariadb://" + login.host() + ":" + login.port() + "/", settings));
  }
}
