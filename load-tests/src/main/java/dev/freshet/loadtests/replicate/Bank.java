package dev.freshet.loadtests.replicate;

import dev.freshet.loadtests.process.Command;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;

/// A source with pgbench's tables, in which every transaction keeps four sums equal.
public record Bank(SourceServer server, String database, Callable<Command> load) {
  static final String SUMS =
      """
      SELECT (SELECT SUM(abalance) FROM pgbench_accounts), (SELECT SUM(tbalance) FROM pgbench_tellers),
        (SELECT SUM(bbalance) FROM pgbench_branches), (SELECT COALESCE(SUM(delta), 0) FROM pgbench_history)\
      """;

  /// In SQL that all three databases share.
  static final List<String> CONTENTS =
      List.of(
          "SELECT aid, bid, abalance FROM pgbench_accounts ORDER BY 1",
          "SELECT tid, bid, tbalance FROM pgbench_tellers ORDER BY 1",
          "SELECT bid, bbalance FROM pgbench_branches ORDER BY 1",
          "SELECT tid, bid, aid, delta FROM pgbench_history ORDER BY 1, 2, 3, 4");

  public static Bank in(PostgresServer server, int perSecond)
      throws IOException, InterruptedException {
    server.createBank("bank", 1);
    return new Bank(
        server, "bank", () -> server.pgbench("bank", "-n", "-c3", "-T86400", "-R" + perSecond));
  }

  /// MariaDB has no pgbench, so a procedure runs the same transaction.
  public static Bank in(MariaDbServer server, int perSecond)
      throws IOException, InterruptedException {
    server.sql(
        "mysql",
        """
        CREATE DATABASE bank; USE bank;
        CREATE TABLE pgbench_accounts (aid INT PRIMARY KEY, bid INT, abalance INT) SELECT seq aid, 1 bid, 0 abalance FROM seq_1_to_20000;
        CREATE TABLE pgbench_tellers (tid INT PRIMARY KEY, bid INT, tbalance INT) SELECT seq tid, 1 bid, 0 tbalance FROM seq_1_to_10;
        CREATE TABLE pgbench_branches (bid INT PRIMARY KEY, bbalance INT) SELECT 1 bid, 0 bbalance;
        CREATE TABLE pgbench_history (tid INT, bid INT, aid INT, delta INT);
        """);
    String transfer =
        """
        SET @a = 1 + FLOOR(RAND() * 20000), @t = 1 + FLOOR(RAND() * 10), @d = FLOOR(RAND() * 10000) - 5000; BEGIN;
        UPDATE pgbench_accounts SET abalance = abalance + @d WHERE aid = @a;
        UPDATE pgbench_tellers SET tbalance = tbalance + @d WHERE tid = @t;
        UPDATE pgbench_branches SET bbalance = bbalance + @d;
        INSERT INTO pgbench_history VALUES (@t, 1, @a, @d); COMMIT; DO SLEEP(1 / %d);
        """
            .formatted(perSecond);
    return new Bank(server, "bank", () -> server.client("bank", transfer.repeat(100 * perSecond)));
  }
}
