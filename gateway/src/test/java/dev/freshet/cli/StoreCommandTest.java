package dev.freshet.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.cli.display.Screen;
import dev.freshet.server.TestNode;
import dev.freshet.storage.blob.DirectoryStore;
import io.vertx.core.Vertx;
import io.vertx.junit5.VertxExtension;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;

/// A node's store is damaged, mended, backed up and restored while the node serves it.
@ExtendWith(VertxExtension.class)
class StoreCommandTest {
  private static final String SUM = "SELECT SUM(n) FROM d.t";
  private static final String TOTAL = "[[\"5050\"]]";

  @TempDir static Path folder;
  private static Path store;
  private static TestNode node;

  @BeforeAll
  static void start(Vertx vertx) {
    store = folder.resolve("the store");
    node = new TestNode(vertx, store);
    node.run("CREATE TABLE d.t AS SELECT n FROM UNNEST(GENERATE_ARRAY(1, 100)) n");
  }

  @AfterAll
  static void stop() {
    node.close();
  }

  @Test
  void aBackupRestoresAndMendsAFile(Vertx vertx) throws IOException {
    Path backup = folder.resolve("backup");
    assertThat(run("backup", "--store", store, "--to", backup)).startsWith("0 Backed up 1 dataset");
    assertThat(run("check", "--store", backup))
        .startsWith("0 Checked 1 dataset")
        .contains("0 faults");
    assertThatThrownBy(() -> new TestNode(vertx, backup)).hasMessageContaining("freshet restore");
    Path restored = folder.resolve("restored");
    assertThat(run("restore", "--from", backup, "--store", restored)).startsWith("0 Restored");
    try (TestNode other = new TestNode(vertx, restored)) {
      assertThat(other.answer(SUM)).isEqualTo(TOTAL);
    }

    String rows = "SELECT COUNTIF(MOD(n, 2) = 0) FROM d.t";
    assertThat(node.answer(rows)).isEqualTo("[[\"50\"]]");
    String key =
        new DirectoryStore(backup)
            .list("").stream().filter(it -> it.endsWith(".seg")).findAny().orElseThrow();
    Files.write(store.resolve(key), new byte[0]);
    assertThat(run("check", "--store", store)).startsWith("1 ").contains(key, "in table local:d.t");
    assertThat(node.answer(rows)).startsWith("backendError").contains(key, "damaged");

    Files.copy(backup.resolve(key), store.resolve(key), StandardCopyOption.REPLACE_EXISTING);
    assertThat(node.answer(rows)).isEqualTo("[[\"50\"]]");
    assertThat(run("check", "--store", store)).startsWith("0 ");
  }

  @Test
  void aStoreThatIsAwayIsNotTakenForAnEmptyOne() throws IOException {
    Path away = Files.move(store, folder.resolve("away"));
    try {
      Files.createDirectory(store);
      assertThat(node.answer(SUM)).startsWith("backendError").contains("Is its disk mounted?");
      assertThat(node.answer("CREATE SCHEMA lost")).startsWith("backendError");
      assertThat(store).isEmptyDirectory();
    } finally {
      Files.move(away, store, StandardCopyOption.ATOMIC_MOVE);
    }
    assertThat(node.answer(SUM)).isEqualTo(TOTAL);
  }

  @Test
  void aNewerStoreIsRefusedUntouched(Vertx vertx) throws IOException {
    Path newer = folder.resolve("newer");
    Files.createFile(Files.createDirectories(newer.resolve("format")).resolve("2"));
    Files.setLastModifiedTime(newer, FileTime.fromMillis(0));

    assertThatThrownBy(() -> new TestNode(vertx, newer)).hasMessageContaining("too new");
    assertThat(run("check", "--store", newer)).startsWith("1 ").contains("too new");
    assertThat(run("backup", "--store", store, "--to", newer)).startsWith("1 ").contains("too new");
    assertThat(Files.getLastModifiedTime(newer).toMillis()).isZero();
  }

  @Test
  void aWrongPlaceIsExplained() {
    Path absent = folder.resolve("absent");
    assertThat(run("check", "--store", absent)).startsWith("1 Error: There is no store at");
    assertThat(absent).doesNotExist();
    assertThat(run("backup", "--store", store, "--to", store.resolve("in")))
        .contains("must lie apart");
    assertThat(run("restore", "--from", store, "--store", absent)).contains("is not a backup");
  }

  /// The exit status, and all that was printed.
  private static String run(Object... arguments) {
    StringWriter printed = new StringWriter();
    Screen screen = new Screen(new PrintWriter(printed), () -> 0);
    int status =
        new Freshet(InputStream.nullInputStream(), screen, screen)
            .run(Map.of(), Stream.of(arguments).map(String::valueOf).toArray(String[]::new));
    return status + " " + printed;
  }
}
