package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.process.Cluster;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Exports to a real S3 server, and loads back, through a cluster whose store is in the same
/// bucket.
class BucketFilesIT {
  private static final String SUMMARY = "SELECT COUNT(*), SUM(n), MAX(text), SUM(pair[1]) FROM ";

  @Test
  void everyFormatComesBackAndTheStoreStaysShut(@TempDir Path folder) throws Exception {
    List<String> flags =
        List.of("--allow-location", "s3://lake", "--allow-location", "gs://lake/out");
    try (SeaweedFs seaweed = new SeaweedFs(folder);
        Cluster cluster =
            Cluster.start(2, seaweed.store("store", folder.resolve("cache")), flags)) {
      Client freshet = cluster.gateway();
      freshet.query(
          """
          CREATE SCHEMA d;
          CREATE TABLE d.t CLUSTER BY text AS
          SELECT n, CONCAT('row ', CAST(n AS STRING)) text, [n, 1] pair FROM UNNEST(GENERATE_ARRAY(1, 70000)) n
          """);
      for (String format : List.of("JSON", "PARQUET", "AVRO")) {
        freshet.query(
            """
            EXPORT DATA OPTIONS (uri = 's3://lake/out/day=1/%1$s *', format = '%1$s') AS SELECT * FROM d.t;
            LOAD DATA INTO d.%1$s FROM FILES (uris = ['gs://lake/out/day=1/%1$s *'], format = '%1$s')
            """
                .formatted(format));
        assertThat(freshet.query(SUMMARY + "d." + format).rows())
            .hasToString("[[70000, 2450035000, row 9999, 70000]]");
      }
      freshet.query(
          """
          EXPORT DATA OPTIONS (uri = 's3://lake/out/one.csv.gz', compression = 'GZIP') AS SELECT n FROM d.t ORDER BY n DESC;
          LOAD DATA INTO d.last (n INT64) FROM FILES (uris = ['s3://lake/out/one.csv.gz'], skip_leading_rows = 69997)
          """);
      assertThat(freshet.query("SELECT n FROM d.last ORDER BY n").rows())
          .hasToString("[[1], [2], [3]]");
      assertThatThrownBy(
              () -> freshet.query("LOAD DATA INTO d.x FROM FILES (uris = ['s3://lake/store/*'])"))
          .hasMessageContaining("Access Denied");
      assertThatThrownBy(
              () -> freshet.query("LOAD DATA INTO d.x FROM FILES (uris = ['s3://lake/st*'])"))
          .hasMessageContaining("Not found: URI");
      Expect.idle(cluster);
    }
  }
}
