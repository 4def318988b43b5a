package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.loadtests.process.Cluster;
import dev.freshet.loadtests.process.Command;
import dev.freshet.loadtests.process.Server;
import dev.freshet.loadtests.process.Store;
import dev.freshet.storage.s3.MockS3;
import dev.freshet.storage.s3.TestCredentials;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// How a node finds its store, and the stores on which it refuses to start.
class StoreStartIT {
  private static SeaweedFs seaweed;

  @TempDir Path folder;

  @BeforeAll
  static void start(@TempDir Path data) throws IOException {
    seaweed = new SeaweedFs(data);
  }

  @AfterAll
  static void stop() {
    seaweed.close();
  }

  @Test
  void aProfileGivesCredentialsAndTheCacheMayBeDeletedWhileServing() throws Exception {
    Path config =
        Files.writeString(
            folder.resolve("config"),
            """
            [profile warehouse]
            region = us-east-1
            aws_access_key_id = %s
            aws_secret_access_key = %s
            """
                .formatted(TestCredentials.ACCESS_KEY, TestCredentials.SECRET_KEY));
    Store byProfile =
        new Store(
            List.of("--store", "s3://lake/profile", "--s3-endpoint", seaweed.endpoint().toString()),
            Map.of(
                "AWS_CONFIG_FILE",
                config.toString(),
                "AWS_PROFILE",
                "warehouse",
                "AWS_EC2_METADATA_DISABLED",
                "true",
                "XDG_CACHE_HOME",
                folder.toString()));
    Path csv = Files.writeString(folder.resolve("n.csv"), "n\n1\n2\n3\n");
    try (Server server = Server.serve(byProfile, List.of())) {
      server.client().query("CREATE SCHEMA d");
      for (int loads = 1; loads <= 2; loads++) {
        try (Command load = Command.load(server.client().address(), "d.t", csv)) {
          load.awaitSuccess();
        }
        assertThat(server.client().query("SELECT SUM(n) FROM d.t").onlyLong())
            .isEqualTo(6L * loads);
        assertThat(folder.resolve("freshet")).isDirectoryContaining("glob:**.freshet-cache");
        Files.move(folder.resolve("freshet"), folder.resolve("deleted-" + loads));
      }
    }
  }

  @Test
  void aDirectoryStoreLoadsNothingOfTheSdk() throws Exception {
    Store logged =
        new Store(Store.directory(folder).flags(), Map.of("FRESHET_JAVA_OPTS", "-verbose:class"));
    try (Server server = Server.serve(logged, List.of())) {
      server
          .client()
          .query("CREATE SCHEMA d; CREATE TABLE d.t AS SELECT 1 AS n; SELECT n FROM d.t");
      assertThat(server.process().output().lines())
          .anyMatch(line -> line.contains("DirectoryStore"))
          .noneMatch(line -> line.contains("software.amazon"));
    }
  }

  @Test
  void refusesABucketThatIsNotThere() {
    assertRefused(bucket(seaweed.endpoint(), "s3://pond"), List.of(), "no bucket named pond");
  }

  @Test
  void refusesTheWrongSecret() {
    Map<String, String> wrong = new HashMap<>(TestCredentials.ENVIRONMENT);
    wrong.put("AWS_SECRET_ACCESS_KEY", "wrong");
    Store store = new Store(seaweed.store("w", folder).flags(), wrong);
    assertRefused(store, List.of(), "access is denied");
  }

  @Test
  void refusesAServerThatIgnoresIfNoneMatch() throws IOException {
    try (MockS3 careless = new MockS3()) {
      careless.ignoreIfNoneMatch();
      assertRefused(
          bucket(careless.endpoint(), "s3://lake"), List.of(), "does not honour create-if-absent");
    }
  }

  @Test
  void refusesToJoinOnACopyOfTheMembersStore() throws Exception {
    Path original = folder.resolve("original");
    Path copy = folder.resolve("copy");
    String port = String.valueOf(Cluster.freePort());
    try (Server member = Server.serve(original, List.of("--cluster-port", port))) {
      member.client().query("CREATE SCHEMA d; CREATE TABLE d.t AS SELECT 7 AS n");
      try (Command cp =
          Command.program(List.of("cp", "-a", original.toString(), copy.toString()))) {
        cp.awaitSuccess();
      }
      List<String> joining =
          List.of("--cluster-port", "" + Cluster.freePort(), "--join", "127.0.0.1:" + port);
      assertRefused(Store.directory(copy), joining, "All nodes need the same store");
      assertThat(member.client().nodeCount()).isOne();
      assertThat(member.client().query("SELECT n FROM d.t").onlyLong()).isEqualTo(7);
    }
  }

  private Store bucket(URI endpoint, String url) {
    return SeaweedFs.store(endpoint, url, folder);
  }

  /// The failure quotes the output of a server that ended before it was ready.
  private static void assertRefused(Store store, List<String> flags, String cause) {
    assertThatThrownBy(() -> Server.serve(store, flags).close())
        .hasMessageContainingAll("Error: ", cause)
        .hasMessageNotContaining("Exception");
  }
}
