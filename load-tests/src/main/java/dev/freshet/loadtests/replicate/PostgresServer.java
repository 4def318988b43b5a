package dev.freshet.loadtests.replicate;

import dev.freshet.loadtests.process.Cluster;
import dev.freshet.loadtests.process.Command;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/// Debian's PostgreSQL, with TLS. Its superuser needs no password, and other users do.
public final class PostgresServer implements SourceServer {
  private static final Path INSTALLED = Path.of("/usr/lib/postgresql");

  private final Path programs;
  private final Path folder;
  private final int port = Cluster.freePort();
  private Command process;

  public PostgresServer() throws IOException, InterruptedException {
    try (Stream<Path> versions = Files.list(INSTALLED)) {
      programs = versions.max(Comparator.naturalOrder()).orElseThrow().resolve("bin");
    }
    folder =
        Path.of(
            SourceServer.run(asOwner("mktemp", "-d", "/tmp/freshet-postgres-XXXXXX")).getFirst());
    SourceServer.run(
        asOwner(
            program("initdb"),
            "-N",
            "-Atrust",
            "-Upostgres",
            "-EUTF8",
            "--locale=C",
            folder.toString()));
    Files.writeString(
        folder.resolve("pg_hba.conf"),
        "host all postgres 127.0.0.1/32 trust\nhostssl all all 127.0.0.1/32 scram-sha-256\n");
    SourceServer.run(
        asOwner(
            "openssl",
            "req",
            "-x509",
            "-newkey",
            "rsa:2048",
            "-nodes",
            "-subj",
            "/CN=127.0.0.1",
            "-addext",
            "subjectAltName=IP:127.0.0.1",
            "-keyout",
            folder + "/server.key",
            "-out",
            certificate().toString()));
    process = start();
  }

  public Path certificate() {
    return folder.resolve("server.crt");
  }

  @Override
  public String url(String database) {
    return "postgres://postgres@127.0.0.1:" + port + "/" + database;
  }

  @Override
  public List<String> sql(String database, String statements)
      throws IOException, InterruptedException {
    Path script =
        Files.writeString(
            Files.createTempFile("freshet-", ".sql"),
            "SET client_encoding = UTF8; SET client_min_messages = error;\n" + statements);
    try {
      return SourceServer.run(
          List.of(
              program("psql"),
              "-XqAtF\t",
              "-vON_ERROR_STOP=1",
              "-f" + script,
              url(database) + "?sslmode=disable"));
    } finally {
      Files.delete(script);
    }
  }

  public Command pgbench(String database, String... flags) throws IOException {
    List<String> line = new ArrayList<>(List.of(program("pgbench")));
    line.addAll(List.of(flags));
    line.add(url(database) + "?sslmode=disable");
    return Command.program(line);
  }

  /// Makes a database with pgbench's tables, and 100,000 accounts for each step of `scale`.
  public void createBank(String database, int scale) throws IOException, InterruptedException {
    sql("postgres", "CREATE DATABASE " + database);
    try (Command filling = pgbench(database, "-iq", "-s" + scale)) {
      filling.awaitSuccess();
    }
    sql(database, "ALTER TABLE pgbench_history REPLICA IDENTITY FULL");
  }

  @Override
  public void crashAndRestart() throws IOException, InterruptedException {
    crash();
    process = start();
  }

  @Override
  public void close() throws IOException {
    try {
      crash();
      SourceServer.run(List.of("rm", "-rf", folder.toString()));
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
    }
  }

  /// SIGQUIT has every one of its processes exit at once, and the next start recovers from the WAL.
  private void crash() throws IOException, InterruptedException {
    process.signal("QUIT");
    process.awaitExit();
    process.close();
  }

  private Command start() throws IOException, InterruptedException {
    Command started =
        Command.program(
            asOwner(
                program("postgres"),
                "-D" + folder,
                "-k" + folder,
                "-h127.0.0.1",
                "-p" + port,
                "-cwal_level=logical",
                "-cssl=on",
                "-cmax_replication_slots=40",
                "-cmax_wal_senders=40",
                "-cfsync=off",
                "-cTimeZone=Asia/Kathmandu"));
    SourceServer.await(() -> sql("postgres", "SELECT 1"), started);
    return started;
  }

  private String program(String name) {
    return programs.resolve(name).toString();
  }

  /// PostgreSQL will not run as root.
  private static List<String> asOwner(String... line) {
    List<String> whole = new ArrayList<>(List.of("env", "--chdir=/"));
    if (System.getProperty("user.name").equals("root")) {
      whole.addAll(List.of("setpriv", "--reuid=postgres", "--regid=postgres", "--clear-groups"));
    }
    whole.addAll(List.of(line));
    return whole;
  }
}
