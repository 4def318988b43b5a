package dev.freshet.storage.backup;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.blob.Checksums;
import dev.freshet.storage.blob.DirectoryStore;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.StoreKeys;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/// Damages one file at a time. `-Dseed=N -Dmutations=N` make a longer run.
@Timeout(value = 10, unit = TimeUnit.MINUTES)
class DamageTest {
  @TempDir Path folder;
  private BlobStore store;
  private Orders orders;

  @BeforeEach
  void fill() {
    store = new DirectoryStore(folder);
    orders = new Orders(store);
    orders.add(120);
    orders.add(120);
    orders.rewriteAndCleanUp();
    orders.add(300);
    orders.add(3);
  }

  @Test
  void aMutatedFileGivesTheRightRowsOrAnErrorThatNamesIt() throws Exception {
    List<String> keys = needed();
    List<List<Object>> expected = Orders.read(store);
    assertThat(expected).containsExactlyInAnyOrderElementsOf(orders.rows);
    var catalog = new Catalog(store);
    var segments = new Segments(store);
    long first = Long.getLong("seed", 0);
    for (long seed = first; seed < first + Integer.getInteger("mutations", 150); seed++) {
      var random = new SplittableRandom(seed);
      String key = keys.get(random.nextInt(keys.size()));
      Path file = folder.resolve(key);
      byte[] whole = Files.readAllBytes(file);
      assertThat(Orders.read(catalog, segments))
          .as("mended, before seed %s", seed)
          .isEqualTo(expected);

      overwrite(file, mutated(whole, random), 2 * seed);
      assertRightOrNamed(() -> Orders.read(store), expected, key, seed);
      assertRightOrNamed(() -> Orders.read(catalog, segments), expected, key, seed);
      assertThat(Orders.check(store).faults())
          .as("seed %s", seed)
          .singleElement()
          .asString()
          .contains(key);
      overwrite(file, whole, 2 * seed + 1);
    }
    assertThat(Orders.check(store).faults()).isEmpty();
  }

  @Test
  void aLostFileIsNamedUnlessItWasTheLastEntry() throws IOException {
    List<String> keys = new ArrayList<>(needed());
    keys.removeLast();
    for (String key : keys) {
      Path aside = Files.move(folder.resolve(key), folder.resolve(".aside"));
      assertThatThrownBy(() -> Orders.read(store)).hasMessageContaining(key);
      assertThat(Orders.check(store).faults()).singleElement().asString().contains(key);
      Files.move(aside, folder.resolve(key));
    }
    store.deleteAll(
        store.list(StoreKeys.PROJECTS).stream().filter(it -> !it.endsWith(".seg")).toList());
    assertThat(Orders.check(store).faults()).singleElement().asString().contains("log/ is damaged");
  }

  /// A checksum straight from the mapping would end this JVM.
  @Test
  void aFileThatIsCutShortDuringAReadIsAnError() throws IOException {
    store.createIfAbsent("large", new byte[1 << 20]);
    ByteBuffer mapped = store.open("large").read(0, 1 << 20).asByteBuffer();
    Files.write(folder.resolve("large"), new byte[0]);
    Throwable failure = catchThrowable(() -> Checksums.verify("large", 0, mapped));
    assertThat(FreshetException.from(failure).reason()).isEqualTo(Reason.BACKEND_ERROR);
  }

  /// All that a reader uses: not the floor, which is empty, or the entry that a checkpoint repeats.
  private List<String> needed() {
    List<String> keys = new ArrayList<>(store.list(StoreKeys.PROJECTS));
    keys.remove(store.list(StoreKeys.folder(Orders.SHOP) + "log/").getFirst());
    keys.removeIf(key -> key.contains("/floor/"));
    return keys;
  }

  private static void assertRightOrNamed(
      Supplier<List<List<Object>>> read, List<List<Object>> expected, String key, long seed) {
    try {
      assertThat(read.get()).as("seed %s", seed).isEqualTo(expected);
    } catch (FreshetException failure) {
      assertThat(failure).as("seed %s", seed).hasMessageContainingAll(key, "damaged");
      assertThat(failure.reason()).isEqualTo(Reason.BACKEND_ERROR);
    }
  }

  /// Writes in place or replaces the file, and outwaits the millisecond for which a reader trusts
  /// it.
  private void overwrite(Path file, byte[] content, long number) throws Exception {
    Path written = Files.write(number % 3 == 0 ? folder.resolve(".new") : file, content);
    Files.setLastModifiedTime(written, FileTime.from(number, TimeUnit.SECONDS));
    Files.move(written, file, StandardCopyOption.ATOMIC_MOVE);
    Thread.sleep(2);
  }

  private static byte[] mutated(byte[] whole, SplittableRandom random) {
    byte[] bytes = whole.clone();
    while (Arrays.equals(bytes, whole)) {
      // The ends have the marks, versions and lengths.
      int near = random.nextInt(16);
      int at =
          List.of(
                  near,
                  whole.length - 1 - near,
                  random.nextInt(whole.length),
                  random.nextInt(whole.length))
              .get(random.nextInt(4));
      int length = 1 + random.nextInt(Math.min(whole.length - at, 512));
      switch (random.nextInt(6)) {
        case 0 -> bytes[at] ^= (byte) (1 << random.nextInt(8));
        case 1 -> Arrays.fill(bytes, at, at + length, (byte) 0);
        case 2 -> Arrays.fill(bytes, at, at + length, (byte) -1);
        case 3 ->
            System.arraycopy(whole, random.nextInt(whole.length - length + 1), bytes, at, length);
        case 4 -> bytes = Arrays.copyOf(whole, at);
        default -> bytes = Arrays.copyOf(whole, whole.length + length);
      }
    }
    return bytes;
  }
}
