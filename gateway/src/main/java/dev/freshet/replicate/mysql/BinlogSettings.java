package dev.freshet.replicate.mysql;

import dev.freshet.replicate.source.Login;
import java.util.HashMap;
import java.util.Map;

/// How Debezium is to read a binary log.
final class BinlogSettings {
  private BinlogSettings() {}

  static Map<String, String> of(Login login, boolean isMariaDb, boolean usesTls) {
    Map<String, String> settings = new HashMap<>();
    settings.put(
        "connector.class",
        isMariaDb
            ? "io.debezium.connector.mariadb.MariaDbConnector"
            : "io.debezium.connector.mysql.MySqlConnector");
    settings.put("snapshot.mode", "recovery");
    settings.put("snapshot.locking.mode", "none");
    settings.put("schema.history.internal", "io.debezium.relational.history.MemorySchemaHistory");
    settings.put("schema.history.internal.store.only.captured.tables.ddl", "true");
    settings.put("schema.history.internal.skip.unparseable.ddl", "true");
    // In any other mode a zero date arrives as NULL.
    settings.put("time.precision.mode", "structured");
    // Heartbeats carry the position while the tables are quiet.
    settings.put("heartbeat.interval.ms", "1");
    settings.put("connect.keep.alive", "false");
    settings.put("connect.keep.alive.interval.ms", "250");
    settings.put("database.connectionTimeZone", "UTC");
    boolean verifies = login.tls().startsWith("verify");
    String mode = !usesTls ? "disable" : verifies ? login.tls() : "trust";
    settings.put(
        "database.ssl.mode",
        isMariaDb
            ? mode
            : switch (mode) {
              case "disable" -> "disabled";
              case "trust" -> "required";
              case "verify-ca" -> "verify_ca";
              default -> "verify_identity";
            });
    return settings;
  }
}
