package dev.freshet.loadtests.system;

import static dev.freshet.loadtests.system.Expect.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.process.Command;
import dev.freshet.loadtests.process.Server;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// A load that does not finish leaves no row behind, and harms no row that was there.
class LoadFailureIT {
  private static final String TABLE = "bank.payments";
  private static final String HEADER = "id,amount,memo\n";
  private static final int LARGE_BYTES = 256 << 10;
  private static final String CREATE =
      """
      CREATE SCHEMA bank;
      CREATE TABLE bank.payments (id INT64, amount NUMERIC, memo STRING);
      INSERT INTO bank.payments VALUES (0, 0.5, 'inserted')
      """;

  @TempDir Path store;
  @TempDir Path files;

  @Test
  void afterKillNineARestartHasEveryAcknowledgedRowAndNoneOfTheLoad() throws Exception {
    try (Server server = Server.serve(store, List.of("--threads", "1"))) {
      server.client().query(CREATE);
      load(server.client(), payments("acknowledged.csv", 1, 1000));

      Path doomed = payments("doomed.csv", 1001, 6_000_000);
      try (Command load = Command.load(server.client().address(), TABLE, doomed)) {
        eventually()
            .ignoreException(UncheckedIOException.class)
            .until(this::holdsEncodedRowsOfTheLoad);
        server.process().kill();
        assertThat(load.awaitExit()).as(load.output()).isNotZero();
      }
    }

    try (Server server = Server.serve(store, List.of())) {
      assertHoldsIdsUpTo(1000, server.client());
      load(server.client(), payments("later.csv", 1001, 2000));
      assertHoldsIdsUpTo(2000, server.client());
    }
  }

  @Test
  void aBadRowFailsTheLoadByFileLineColumnAndValue() throws Exception {
    Path file = payments("march.csv", 1, 1_000_000);
    Files.writeString(file, "1000001,twelve,late\n", StandardOpenOption.APPEND);

    try (Server server = Server.serve(store, List.of())) {
      server.client().query(CREATE);
      try (Command load = Command.load(server.client().address(), TABLE, file)) {
        assertThat(load.awaitExit()).isNotZero();
        assertThat(load.output()).contains("march.csv", "1000002", "amount", "twelve");
      }
      assertHoldsIdsUpTo(0, server.client());
      Expect.idle(server.client());
    }
  }

  private static void assertHoldsIdsUpTo(long last, Client server) throws Exception {
    assertThat(server.query("SELECT COUNT(*) FROM " + TABLE).onlyLong()).isEqualTo(last + 1);
    String intact =
        "SELECT COUNT(DISTINCT id) FROM %s WHERE id <= %d AND amount = id + 0.5"
            .formatted(TABLE, last);
    assertThat(server.query(intact).onlyLong()).isEqualTo(last + 1);
  }

  private static void load(Client server, Path file) throws Exception {
    try (Command load = Command.load(server.address(), TABLE, file)) {
      load.awaitSuccess();
    }
  }

  private Path payments(String name, int firstId, int lastId) throws IOException {
    Path file = files.resolve(name);
    try (Writer csv = Files.newBufferedWriter(file)) {
      csv.write(HEADER);
      for (int id = firstId; id <= lastId; id++) {
        csv.write(id + "," + id + ".5,payment " + id + "\n");
      }
    }
    return file;
  }

  /// A finished segment would be too late a sign: this load's only one comes just before its
  /// commit.
  private boolean holdsEncodedRowsOfTheLoad() throws IOException {
    try (Stream<Path> tree = Files.walk(store)) {
      return tree.anyMatch(file -> file.toFile().length() > LARGE_BYTES && !isUpload(file));
    }
  }

  private static boolean isUpload(Path file) {
    try (InputStream in = Files.newInputStream(file)) {
      return HEADER.equals(new String(in.readNBytes(HEADER.length()), UTF_8));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
