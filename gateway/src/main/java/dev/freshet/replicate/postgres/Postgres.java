package dev.freshet.replicate.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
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
import dev.freshet.replicate.source.SourceTable.Logged;
import dev.freshet.storage.error.FreshetException;
import java.net.URLEncoder;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.replication.LogSequenceNumber;

/// A PostgreSQL database. The stream has a slot there, and a publication unless it is given one.
public final class Postgres implements Database {
  private static final int OLDEST_VERSION = 14;

  /// The same for snapshots and the log, so that both write a value alike.
  private static final String SESSION =
      "-c bytea_output=hex -c IntervalStyle=postgres -c lc_monetary=C";

  private final Login login;
  private final String slot;
  private final Publication publication;
  private final Connection connection;

  /// Connects.
  ///
  /// @param givenPublication one that exists, or null for the stream's own
  public Postgres(Login login, String slot, @Nullable String givenPublication) throws SQLException {
    this.login = login;
    this.slot = slot;
    connection = connect(Map.of());
    publication =
        new Publication(
            connection, requireNonNullElse(givenPublication, slot), givenPublication == null);
  }

  static String quote(String name) {
    return '"' + name.replace("\"", "\"\"") + '"';
  }

  static String quote(SourceTable table) {
    return quote(table.schema()) + "." + quote(table.name());
  }

  /// The table without those that inherit from it, which are tables of their own.
  static String only(SourceTable table) {
    return (table.storage().equals("0") ? "" : "ONLY ") + quote(table);
  }

  @Override
  public String defaultSchema() {
    return "public";
  }

  @Override
  public String server() throws SQLException {
    return Jdbc.value(connection, "SELECT oid FROM pg_database WHERE datname = current_database()");
  }

  @Override
  public List<SourceTable> tables() throws SQLException {
    return PostgresCatalog.tables(connection);
  }

  @Override
  public List<String> lacks() throws SQLException {
    List<String> lacks = new ArrayList<>();
    if (connection.getMetaData().getDatabaseMajorVersion() < OLDEST_VERSION) {
      throw FreshetException.notImplemented(
          "Replicating PostgreSQL before version " + OLDEST_VERSION);
    }
    String level = Jdbc.value(connection, "SHOW wal_level");
    if (!level.equals("logical")) {
      lacks.add(
          "wal_level is "
              + level
              + ". Run ALTER SYSTEM SET wal_level = logical, and restart PostgreSQL");
    }
    if (holds("pg_is_in_recovery()")) {
      lacks.add("The server is a standby. Replicate from its primary");
    }
    if (!holds(
        "(SELECT rolsuper OR rolreplication FROM pg_roles WHERE rolname = current_user)"
            + " OR pg_has_role(to_regrole('rds_replication'), 'member')")) {
      lacks.add(
          "The user may not replicate. Run ALTER ROLE " + quote(login.user()) + " REPLICATION");
    }
    String others = "SELECT count(*) FROM pg_replication_slots WHERE slot_name <> ?";
    int needed = Integer.parseInt(Jdbc.value(connection, others, slot)) + 2;
    for (String setting : List.of("max_replication_slots", "max_wal_senders")) {
      if (Integer.parseInt(Jdbc.value(connection, "SHOW " + setting)) < needed) {
        lacks.add(
            "%s must be at least %d: a stream takes one, and a second for a snapshot"
                .formatted(setting, needed));
      }
    }
    lacks.addAll(publication.lacks());
    return lacks;
  }

  @Override
  public List<String> lacks(SourceTable table, boolean isLog) throws SQLException {
    List<String> lacks = new ArrayList<>();
    String name = quote(table);
    String id = table.identity();
    if (table.logged() == Logged.NOTHING || (isLog && table.logged() != Logged.ROW)) {
      lacks.add(
          "%s %s. Run ALTER TABLE %s REPLICA IDENTITY FULL%s"
              .formatted(
                  table.qualifiedName(),
                  table.key().isEmpty()
                      ? "has no primary key"
                      : "does not log the old values that its copy needs",
                  name,
                  table.partitions().isEmpty() ? "" : ", and the same for its partitions"));
    }
    String readable =
        """
        SELECT count(*) FROM pg_attribute a JOIN pg_class c ON c.oid = a.attrelid
        WHERE c.oid = ?::oid AND has_schema_privilege(c.relnamespace, 'USAGE')
          AND has_table_privilege(c.oid, 'SELECT')\
        """;
    if (Jdbc.value(connection, readable, id).equals("0")) {
      lacks.add(
          "The user may not read %s. Run GRANT SELECT ON %s TO %s, and grant USAGE on its schema"
              .formatted(table.qualifiedName(), name, quote(login.user())));
    }
    if (holds("row_security_active(?::oid)", id)) {
      lacks.add(
          "Row security hides rows of %s. Run ALTER ROLE %s BYPASSRLS"
              .formatted(table.qualifiedName(), quote(login.user())));
    }
    lacks.addAll(publication.lacks(table));
    return lacks;
  }

  @Override
  public List<String> cautions(SourceTable table) throws SQLException {
    String generated =
        "SELECT attname FROM pg_attribute WHERE attrelid = ?::oid AND attgenerated <> '' AND NOT"
            + " attisdropped";
    return Jdbc.rows(connection, generated, table.identity()).stream()
        .map(
            row ->
                "%s.%s is left out: the log has no generated columns"
                    .formatted(table.qualifiedName(), row.getFirst()))
        .toList();
  }

  @Override
  public void publish(List<SourceTable> tables) throws SQLException {
    publication.cover(tables);
  }

  @Override
  public long startLog() throws SQLException {
    dropSlot();
    return lsn(
        Jdbc.value(
            connection, "SELECT lsn FROM pg_create_logical_replication_slot(?, 'pgoutput')", slot));
  }

  @Override
  public Optional<String> lossAt(long position) throws SQLException {
    List<List<String>> found =
        Jdbc.rows(
            connection,
            "SELECT wal_status, confirmed_flush_lsn FROM pg_replication_slots WHERE slot_name = ?",
            slot);
    if (found.isEmpty()) {
      return Optional.of("The replication slot " + slot + " is gone");
    }
    if (found.getFirst().getFirst().equals("lost")) {
      return Optional.of(
          "PostgreSQL has removed WAL that the slot "
              + slot
              + " needs (see max_slot_wal_keep_size)");
    }
    if (lsn(found.getFirst().get(1)) > position) {
      return Optional.of("The slot " + slot + " has moved beyond what the dataset holds");
    }
    return head() < position
        ? Optional.of("The source is older than the dataset, as after a restore")
        : Optional.empty();
  }

  @Override
  public boolean readsAcrossAlters() {
    return true;
  }

  @Override
  public ChangeLog log(long from, List<SourceTable> tables) throws SQLException {
    releaseSlot();
    Map<String, String> settings = new HashMap<>();
    settings.put("connector.class", "io.debezium.connector.postgresql.PostgresConnector");
    settings.put("plugin.name", "pgoutput");
    settings.put("database.dbname", login.database());
    settings.put("slot.name", slot);
    settings.put("slot.max.retries", "0");
    settings.put("publication.name", publication.name());
    settings.put("publication.autocreate.mode", "disabled");
    settings.put("snapshot.mode", "no_data");
    settings.put("include.unknown.datatypes", "true");
    settings.put("lsn.flush.mode", "connector");
    settings.put("status.update.interval.ms", "1000");
    settings.put("message.prefix.include.list", "freshet");
    settings.put("driver.options", SESSION);
    tls().forEach((name, value) -> settings.put("database." + name, value));
    // With only `lsn` in its offset, Debezium passes on all that PostgreSQL sends, which is every
    // transaction that commits from there on.
    return new PostgresLog(
        connection, new Capture(login, tables, PostgresText.class, settings, Map.of("lsn", from)));
  }

  @Override
  public long head() throws SQLException {
    return lsn(Jdbc.value(connection, "SELECT pg_current_wal_insert_lsn()"));
  }

  @Override
  public long retainedBytes(long position) throws SQLException {
    String retained =
        "SELECT coalesce(max(pg_current_wal_lsn() - restart_lsn), 0) FROM pg_replication_slots"
            + " WHERE slot_name = ?";
    return Long.parseLong(Jdbc.value(connection, retained, slot));
  }

  @Override
  public String describe(long position) {
    return LogSequenceNumber.valueOf(position).asString();
  }

  /// A new slot exports a snapshot that agrees exactly with a place in the log.
  @Override
  public Snapshot snapshot(List<SourceTable> tables) throws SQLException {
    Connection reader = connect(Map.of());
    try (Connection exporter =
        connect(
            Map.of(
                "replication",
                "database",
                "preferQueryMode",
                "simple",
                "assumeMinServerVersion",
                "10"))) {
      String temporary = slot + "_" + UUID.randomUUID().toString().substring(0, 8);
      List<String> made =
          Jdbc.run(
                  exporter,
                  "CREATE_REPLICATION_SLOT "
                      + temporary
                      + " TEMPORARY LOGICAL pgoutput EXPORT_SNAPSHOT")
              .getFirst();
      Jdbc.run(
          reader,
          "SET statement_timeout = 0; SET idle_in_transaction_session_timeout = 0; SET row_security"
              + " = off");
      reader.setAutoCommit(false);
      reader.setTransactionIsolation(Connection.TRANSACTION_REPEATABLE_READ);
      Jdbc.run(reader, "SET TRANSACTION SNAPSHOT '" + made.get(2) + "'");
      for (SourceTable table : tables) {
        // A table that is rewritten would look empty to an older snapshot.
        Jdbc.run(reader, "SELECT FROM " + only(table) + " LIMIT 0");
      }
      return new Snapshot(reader, lsn(made.get(1)));
    } catch (SQLException e) {
      Jdbc.abort(reader);
      throw e;
    }
  }

  @Override
  public String select(SourceTable table) {
    return table.columns().stream()
        .map(
            column ->
                quote(column.name()) + (column.sourceType().equals("money") ? "::numeric" : ""))
        .collect(joining(", ", "SELECT ", " FROM " + only(table)));
  }

  @Override
  public long estimateRows(SourceTable table) throws SQLException {
    String estimate = "SELECT coalesce(max(reltuples), 0)::int8 FROM pg_class WHERE oid = ?::oid";
    return Long.parseLong(Jdbc.value(connection, estimate, table.identity()));
  }

  @Override
  public Function<String, Object> decoder(SourceColumn column) {
    return PostgresTypes.decoder(column.type());
  }

  @Override
  public void remove() throws SQLException {
    dropSlot();
    Jdbc.run(connection, "DROP PUBLICATION IF EXISTS " + slot);
  }

  @Override
  public void close() {
    try {
      connection.close();
    } catch (SQLException e) {
      throw Jdbc.failure(e);
    }
  }

  private void dropSlot() throws SQLException {
    releaseSlot();
    Jdbc.rows(
        connection,
        "SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE slot_name = ?",
        slot);
  }

  /// Whoever still reads the stream's slot has been fenced off, or is dead.
  private void releaseSlot() throws SQLException {
    Jdbc.rows(
        connection,
        "SELECT pg_terminate_backend(active_pid, 10000) FROM pg_replication_slots WHERE slot_name ="
            + " ? AND active",
        slot);
  }

  private boolean holds(String condition, String... parameters) throws SQLException {
    return Jdbc.value(connection, "SELECT (" + condition + ")::int", parameters).equals("1");
  }

  private static long lsn(String text) {
    return LogSequenceNumber.valueOf(text).asLong();
  }

  private Map<String, String> tls() {
    String root = login.rootCertificate();
    return root == null
        ? Map.of("sslmode", login.tls())
        : Map.of("sslmode", login.tls(), "sslrootcert", root);
  }

  private Connection connect(Map<String, String> more) throws SQLException {
    Properties settings = new Properties();
    settings.setProperty("user", login.user());
    if (login.password() != null) {
      settings.setProperty("password", login.password());
    }
    settings.setProperty("ApplicationName", "freshet replicate");
    settings.setProperty("options", SESSION);
    settings.setProperty("tcpKeepAlive", "true");
    settings.setProperty("binaryTransfer", "false");
    tls().forEach(settings::setProperty);
    more.forEach(settings::setProperty);
    String url =
        "jdbc:postgresql://%s:%d/%s"
            .formatted(login.host(), login.port(), URLEncoder.encode(login.database(), UTF_8));
    return requireNonNull(new Driver().connect(url, settings));
  }
}
