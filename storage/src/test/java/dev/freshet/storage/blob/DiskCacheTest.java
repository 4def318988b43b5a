package dev.freshet.storage.blob;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DiskCacheTest {
  private static final int CAPACITY = 100_000;

  @TempDir Path folder;

  @Test
  void entriesOutliveTheProcess() {
    new DiskCache(folder, CAPACITY).put("a", content(1));
    DiskCache reopened = new DiskCache(folder, CAPACITY);
    assertThat(reopened.get("a")).contains(ByteBuffer.wrap(content(1)));
    assertThat(reopened.get("b")).isEmpty();
  }

  @Test
  void aChangedTornOrSwappedFileIsAMiss() throws IOException {
    DiskCache cache = new DiskCache(folder, CAPACITY);
    cache.put("a", content(1));
    Path file = files().getFirst();
    byte[] whole = Files.readAllBytes(file);
    byte[] flipped = whole.clone();
    flipped[77] ^= 1;
    for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, 500), new byte[0])) {
      Files.write(file, damaged);
      assertThat(cache.get("a")).isEmpty();
      cache.put("a", content(1));
      assertThat(cache.get("a")).isPresent();
    }
    cache.put("b", content(2));
    Path other = files().stream().filter(path -> !path.equals(file)).findFirst().orElseThrow();
    Files.copy(other, file, StandardCopyOption.REPLACE_EXISTING);
    assertThat(cache.get("a")).isEmpty();
  }

  @Test
  void itsFolderMayBeDeletedOrUnusable() throws IOException {
    DiskCache cache = new DiskCache(folder, CAPACITY);
    cache.put("a", content(1));
    Files.delete(files().getFirst());
    Files.delete(folder);
    assertThat(cache.get("a")).isEmpty();
    Files.createFile(folder);
    cache.put("a", content(1));
    assertThat(cache.get("a")).isEmpty();
    Files.delete(folder);
    cache.put("a", content(1));
    assertThat(cache.get("a")).isPresent();
  }

  @Test
  void aSmallerSizeEvictsAtStartAndSparesOtherFiles() throws IOException {
    Path notes = Files.writeString(folder.resolve("notes.txt"), "mine");
    new DiskCache(folder, CAPACITY).put("a", content(1));
    DiskCache none = new DiskCache(folder, 0);
    none.put("b", content(2));
    assertThat(files()).containsExactly(notes);
  }

  @Test
  void readersGetTheRightBytesOrNoneWhileItEvicts() throws Exception {
    DiskCache cache = new DiskCache(folder, CAPACITY);
    AtomicInteger seeds = new AtomicInteger();
    Callable<Integer> reader =
        () -> {
          Random random = new Random(seeds.incrementAndGet());
          int hits = 0;
          for (int i = 0; i < 500; i++) {
            int entry = random.nextInt(40);
            ByteBuffer found = cache.get("entry " + entry).orElse(null);
            if (found == null) {
              cache.put("entry " + entry, content(entry));
            } else {
              assertThat(found).isEqualTo(ByteBuffer.wrap(content(entry)));
              hits++;
            }
          }
          return hits;
        };
    try (ExecutorService pool = Executors.newFixedThreadPool(4)) {
      for (Future<Integer> hits : pool.invokeAll(Collections.nCopies(4, reader))) {
        assertThat(hits.get()).isBetween(1, 499);
      }
    }
    cache.put("last", content(0));
    assertThat(files().stream().mapToLong(file -> file.toFile().length()).sum())
        .isBetween(1L, (long) CAPACITY);
  }

  private static byte[] content(int seed) {
    byte[] content = new byte[10_000];
    new Random(seed).nextBytes(content);
    return content;
  }

  private List<Path> files() throws IOException {
    try (Stream<Path> files = Files.list(folder)) {
      return files.toList();
    }
  }
}
