package dev.freshet.storage.blob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.freshet.storage.catalog.Ledger;
import dev.freshet.storage.table.DataFile;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/// What every store must do. A store's test extends this.
public abstract class BlobStoreContract {
  private static final byte[] ONE = {1};

  /// Another client of the same store each time, which is empty when a test starts.
  protected abstract BlobStore connect();

  @Test
  void streamedObjectAppearsOnlyWhenFinished() {
    BlobStore reader = connect();
    try (BlobOutput output = connect().create("a/b")) {
      output.write(new byte[] {1, 2, 3});
      output.write(new byte[] {9, 4, 5, 9}, 1, 2);
      assertThat(reader.read("a/b")).isEmpty();
      assertThat(reader.list("")).isEmpty();
      output.finish();
    }
    assertThat(reader.read("a/b").orElseThrow()).containsExactly(1, 2, 3, 4, 5);
    Blob blob = reader.open("a/b");
    assertThat(blob.size()).isEqualTo(5);
    assertThat(blob.read(1, 3).toArray(ValueLayout.JAVA_BYTE)).containsExactly(2, 3, 4);
  }

  @Test
  void unfinishedObjectIsDiscarded() {
    try (BlobOutput output = connect().create("a")) {
      output.write(ONE);
    }
    assertThat(connect().list("")).isEmpty();
  }

  @Test
  void largeObjectIsReadBackByAnyRange() {
    byte[] content = new byte[(17 << 20) + 5];
    new Random(1).nextBytes(content);
    try (BlobOutput output = connect().create("large")) {
      for (int at = 0; at < content.length; at += 999_999) {
        output.write(content, at, Math.min(999_999, content.length - at));
      }
      assertThat(connect().list("")).isEmpty();
      output.finish();
    }
    Blob blob = connect().open("large");
    assertThat(blob.size()).isEqualTo(content.length);
    int end = content.length;
    for (int[] range : new int[][] {{0, end}, {(8 << 20) - 3, 7}, {end - 1, 1}, {end, 0}}) {
      MemorySegment expected = MemorySegment.ofArray(content).asSlice(range[0], range[1]);
      assertThat(blob.read(range[0], range[1]).mismatch(expected)).isEqualTo(-1);
    }
    assertThatThrownBy(() -> blob.read(end - 1, 2)).isInstanceOf(IndexOutOfBoundsException.class);
  }

  @Test
  void passesTheProofAtStartWhichLeavesNothing() {
    Probe.requireCreateIfAbsent(connect());
    assertThat(connect().list("")).isEmpty();
  }

  @Test
  void cancelledWriterStillCleansUp() {
    BlobStore store = connect();
    store.createIfAbsent("a", ONE);
    Thread.currentThread().interrupt();
    store.delete("a");
    assertThat(Thread.interrupted()).isTrue();
    assertThat(store.list("")).isEmpty();
  }

  @Test
  void objectMayBeEmpty() {
    assertThat(connect().createIfAbsent("empty", new byte[0])).isTrue();
    assertThat(connect().open("empty").size()).isZero();
  }

  @Test
  void missingObjectIsNamed() {
    assertThatThrownBy(() -> connect().open("no/such"))
        .isInstanceOf(UncheckedIOException.class)
        .hasMessageContaining("no/such");
  }

  @Test
  void exactlyOneCreatorWins() throws Exception {
    try (ExecutorService pool = Executors.newFixedThreadPool(6)) {
      for (int round = 0; round < 10; round++) {
        String key = "race/" + round + "/entry";
        List<Callable<Boolean>> rivals = new ArrayList<>();
        for (int rival = 0; rival < 6; rival++) {
          byte[] content = {(byte) rival};
          BlobStore store = connect();
          rivals.add(() -> store.createIfAbsent(key, content));
        }
        List<Boolean> won = pool.invokeAll(rivals).stream().map(Future::resultNow).toList();
        assertThat(won).containsOnlyOnce(true);
        assertThat(connect().read(key).orElseThrow()).containsExactly(won.indexOf(true));
      }
    }
  }

  @Test
  void listsByPrefixInOrderAndDeletes() {
    BlobStore store = connect();
    List.of("b/2", "a/x/1", "b/10", "ab", "a/y").forEach(key -> store.createIfAbsent(key, ONE));
    assertThat(store.list("a")).containsExactly("a/x/1", "a/y", "ab");
    assertThat(store.list("a/")).containsExactly("a/x/1", "a/y");
    assertThat(store.list("b/1")).containsExactly("b/10");
    assertThat(store.list("c/d/")).isEmpty();
    assertThat(store.folders("a/")).containsExactly("a/x/");
    assertThat(store.folders("c/")).isEmpty();
    store.delete("b/10");
    store.delete("b/10");
    assertThat(connect().list("b/")).containsExactly("b/2");
  }

  @Test
  void aDatasetInItCanBeCleanedUpAndStillBeFound() {
    Ledger ledger = new Ledger(connect());
    ledger.replace();
    DataFile current = ledger.replace();
    ledger.pass(60);
    ledger.cleanUp();
    assertThat(ledger.keys("data")).containsExactly(current.key());
    assertThat(ledger.keys("log")).hasSize(2);
    assertThat(ledger.connect().datasets("local").getFirst().tables().getFirst().files())
        .containsExactly(current);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"", "..", "../x", "a/../../x", "/x", "a//b", "a/", ".tmp/x", "a\\b", "é", "a/.b"})
  void refusesWhatIsNotAKey(String key) {
    assertThatThrownBy(() -> connect().createIfAbsent(key, ONE))
        .isInstanceOf(IllegalArgumentException.class);
    assertThatThrownBy(() -> connect().read(key)).isInstanceOf(IllegalArgumentException.class);
  }
}
