package dev.freshet.loadtests.system;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.loadtests.process.Checkout;
import dev.freshet.loadtests.process.Command;
import dev.freshet.loadtests.process.Footprint;
import dev.freshet.loadtests.process.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.io.TempDir;

/// The archive that `mvn package` has made, installed as docs/operating.md says.
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ArchiveIT {
  private static final int ROWS = 500_000;

  @TempDir static Path folder;
  private static Path installed;
  private static String version;

  @BeforeAll
  static void install() throws Exception {
    Path archive =
        find(Checkout.root().resolve("gateway/target"), 1, "freshet-.*\\.tar\\.gz").stream()
            .max(Comparator.comparingLong(file -> file.toFile().lastModified()))
            .orElseThrow(() -> new AssertionError("There is no archive: run `mvn package`"));
    version = archive.getFileName().toString().replaceAll("^freshet-|\\.tar\\.gz$", "");
    Path programs = Files.createDirectory(folder.resolve("my programs"));
    output(Command.program(List.of("tar", "-xzf", "" + archive, "-C", "" + programs)));
    installed = programs.resolve("freshet-" + version);
    output(freshet(Map.of(), "prepare"));
  }

  /// The node is held to 768 MiB and the client's heap to 64, which leaves its JVM room in 1 GB.
  @Test
  @Order(1)
  void runsTheDemoAndALoadWithinAGigabyte() throws Exception {
    Path file =
        Files.write(
            folder.resolve("my orders.csv"),
            IntStream.rangeClosed(0, ROWS)
                .mapToObj(id -> id == 0 ? "id,note" : id + ",order " + id)
                .toList());
    Command process = freshet(Map.of("FRESHET_MEMORY", "768M", "FRESHET_PORT", "0"), "demo");
    try (Footprint footprint = new Footprint(process.pid());
        Server demo = Server.onceReady(process)) {
      var client =
          Map.of("FRESHET_URL", "" + demo.client().address(), "FRESHET_JAVA_OPTS", "-Xmx64m");
      output(freshet(client, "load", "shop.orders", file.toString()));

      assertThat(process.output()).contains("purchase_percent");
      assertThat(demo.client().query("SELECT SUM(id) FROM shop.orders").onlyLong())
          .isEqualTo(ROWS * (ROWS + 1L) / 2);
      long peakMiB = footprint.takePeakBytes() >> 20;
      System.out.println("The archive's node peaked at " + peakMiB + " MiB");
      assertThat(peakMiB).isLessThan(768);
    }
  }

  @Test
  @Order(2)
  void usesItsCacheOnlyWhileThatFitsAndSaysNothingOfIt() throws Exception {
    String quiet = "Freshet " + version + "\n";
    assertThat(usesCache()).isTrue();
    for (String flags : List.of("", "-XX:-UseCompressedOops", "-Xshare:off")) {
      assertThat(output(freshet(Map.of("FRESHET_JAVA_OPTS", flags), "--version"))).isEqualTo(quiet);
    }

    Path jar = installed.resolve("freshet.jar");
    Files.setLastModifiedTime(jar, FileTime.from(Instant.now().plusSeconds(60)));
    assertThat(usesCache()).isFalse();

    Files.setLastModifiedTime(jar, FileTime.fromMillis(0));
    Files.writeString(find(installed, 3, "client\\.aot").getFirst(), "damaged");
    assertThat(output(freshet(Map.of(), "--version"))).isEqualTo(quiet);
  }

  private static boolean usesCache() throws Exception {
    return output(freshet(Map.of("FRESHET_JAVA_OPTS", "-verbose:class"), "--version"))
        .lines()
        .anyMatch(line -> line.matches(".* dev\\.freshet\\..* source: shared objects file.*"));
  }

  private static List<Path> find(Path root, int depth, String name) throws IOException {
    try (Stream<Path> files = Files.walk(root, depth)) {
      return files.filter(file -> file.getFileName().toString().matches(name)).toList();
    }
  }

  private static Command freshet(Map<String, String> environment, String... arguments)
      throws IOException {
    Stream<String> launcher = Stream.of(installed.resolve("freshet").toString());
    return Command.program(Stream.concat(launcher, Stream.of(arguments)).toList(), environment);
  }

  private static String output(Command command) throws IOException, InterruptedException {
    try (command) {
      command.awaitSuccess();
      return command.output();
    }
  }
}
