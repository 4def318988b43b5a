package dev.freshet.loadtests.replicate;

import dev.freshet.loadtests.process.Cluster;
import dev.freshet.loadtests.process.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/// Debian's MariaDB, with a binary log, in a zone other than UTC.
public final class MariaDbServer implements SourceServer {
  private final Path folder;
  private final int port = Cluster.freePort();
  private Command process;

  public MariaDbServer(Path folder) throws IOException, InterruptedException {
    this.folder = folder;
    SourceServer.run(
        List.of(
            "mariadb-install-db",
            "--no-defaults",
            "--datadir=" + folder,
            "--auth-root-authentication-method=normal",
            "--skip-test-db",
            "--skip-name-resolve",
            "--innodb-log-file-size=8M"));
    process = start();
  }

  @Override
  public String url(String database) {
    return "mysql://root@127.0.0.1:" + port + "/" + database;
  }

  @Override
  public List<String> sql(String database, String statements)
      throws IOException, InterruptedException {
    try (Command client = client(database, statements)) {
      client.awaitSuccess();
      return client.output().lines().toList();
    }
  }

  /// Starts statements, and does not wait for them.
  public Command client(String database, String statements) throws IOException {
    Path script = Files.writeString(Files.createTempFile(folder, "script-", ".sql"), statements);
    return Command.program(
        List.of(
            "bash",
            "-c",
            "exec mariadb --no-defaults -NB -h127.0.0.1 -uroot --default-character-set=utf8mb4"
                + " -P\"$0\" \"$1\" <\"$2\"",
            Integer.toString(port),
            database,
            script.toString()));
  }

  @Override
  public void crashAndRestart() throws IOException, InterruptedException {
    process.kill();
    process.close();
    process = start();
  }

  @Override
  public void close() {
    process.kill();
    process.close();
  }

  private Command start() throws IOException, InterruptedException {
    Command started =
        Command.program(
            List.of(
                "/usr/sbin/mariadbd",
                "--no-defaults",
                "--datadir=" + folder,
                "--socket=" + folder.resolve("socket"),
                "--bind-address=127.0.0.1",
                "--port=" + port,
                "--user=" + System.getProperty("user.name"),
                "--skip-name-resolve",
                "--log-bin=log",
                "--binlog-format=ROW",
                "--server-id=1",
                "--max-binlog-size=1M",
                "--innodb-log-file-size=8M",
                "--default-time-zone=+05:45",
                "--character-set-server=utf8mb4"));
    SourceServer.await(() -> sql("mysql", "SELECT 1"), started);
    return started;
  }
}
