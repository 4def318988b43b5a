package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.client.Stream;
import dev.freshet.loadtests.process.Cluster;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Three nodes scan a table that no cache holds, while its three copies dwindle to one.
class LostVolumeServerIT {
  private static final int ROWS = 4_000_000;
  private static final int SENT_ONE_IN = 4;
  private static final long MODULUS = 1_000_000_007;

  @TempDir Path folder;
  @TempDir Path cache;

  private final BitSet received = new BitSet();

  @Test
  void killingVolumeServersDuringAColdScanChangesNoAnswer() throws Exception {
    try (SeaweedFs seaweed = new SeaweedFs(folder);
        Cluster cluster = Cluster.start(3, seaweed.store("w", cache), List.of("--threads", "1"))) {
      Client gateway = cluster.gateway();
      gateway.query(
          """
          CREATE SCHEMA d;
          CREATE TABLE d.squares AS
          SELECT id, MOD(id * id, %d) AS square
          FROM (
            SELECT high * 1000 + low AS id
            FROM UNNEST(GENERATE_ARRAY(0, %d)) AS high, UNNEST(GENERATE_ARRAY(0, 999)) AS low)
          """
              .formatted(MODULUS, ROWS / 1000 - 1));
      assertThat(cachedFiles()).isZero();

      // The client's credit holds the scan back, so that each kill falls inside it.
      try (Stream stream = gateway.stream()) {
        String sql =
            "SELECT id, square FROM d.squares WHERE MOD(id, %d) = 0".formatted(SENT_ONE_IN);
        stream.send(Client.message(sql).put("credit", 1));
        for (int kills = 1; kills < SeaweedFs.COPIES; kills++) {
          receive(stream, kills * ROWS / SENT_ONE_IN / 10);
          seaweed.killVolumeServer();
        }
        int cachedAtLastKill = cachedFiles();
        receive(stream, ROWS / SENT_ONE_IN);
        assertThat(stream.readThrough("rows").getLast().get("type").asText()).isEqualTo("done");
        assertThat(cachedAtLastKill).isPositive().isLessThan(cachedFiles() * 3 / 4);
      }
      for (var server : cluster.servers()) {
        assertThat(server.client().metric(Expect.SPLITS_SCANNED)).isPositive();
      }
    }
  }

  /// Reads until this many rows have come in all. Each must be right, and new.
  private void receive(Stream stream, int rows) throws Exception {
    while (received.cardinality() < rows) {
      JsonNode frame = stream.readThrough("rows").getLast();
      assertThat(frame.get("type").asText()).as(frame::toString).isEqualTo("rows");
      for (JsonNode row : frame.get("rows")) {
        int id = row.get(0).asInt();
        boolean right =
            id < ROWS && id % SENT_ONE_IN == 0 && row.get(1).asLong() == (long) id * id % MODULUS;
        assertThat(right && !received.get(id)).as(row::toString).isTrue();
        received.set(id);
      }
      stream.credit(1);
    }
  }

  private int cachedFiles() {
    return cache.toFile().list((_, name) -> name.endsWith(".freshet-cache")).length;
  }
}
