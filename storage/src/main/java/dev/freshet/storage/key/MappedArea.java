package dev.freshet.storage.key;

import static java.nio.file.StandardOpenOption.DELETE_ON_CLOSE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.freshet.storage.error.FreshetException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;

/// Zeroed memory that a local file backs, so that the system can page it out. The file loses its
/// name as it is opened, and is freed however the process ends.
final class MappedArea implements AutoCloseable {
  private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(64 << 10).asReadOnlyBuffer();

  private final Path folder;
  private @Nullable Arena arena;
  private MemorySegment memory = MemorySegment.NULL;

  /// An area of no bytes, which costs nothing yet.
  MappedArea(Path folder) {
    this.folder = folder;
  }

  /// Grows to at least this size, and keeps the content.
  @SuppressWarnings("MustBeClosedChecker") // The arena is closed with this area.
  void reserve(long bytes) {
    if (bytes <= memory.byteSize()) {
      return;
    }
    long size = Math.max(bytes, memory.byteSize() * 3 / 2);
    Arena larger = Arena.ofShared();
    try (FileChannel file =
        FileChannel.open(
            Files.createTempFile(folder, "freshet-keys-", null), READ, WRITE, DELETE_ON_CLOSE)) {
      // Written out, since a full disk under a sparse mapping is a fault at some later store.
      for (long at = 0; at < size; ) {
        at += file.write(ZEROS.slice(0, (int) Math.min(ZEROS.capacity(), size - at)), at);
      }
      MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, size, larger);
      mapped.copyFrom(memory);
      close();
      arena = larger;
      memory = mapped;
    } catch (IOException e) {
      larger.close();
      throw FreshetException.resourcesExceeded(
          "cannot keep a key index in " + folder + " (" + e + "); see --spill-dir");
    }
  }

  MemorySegment memory() {
    return memory;
  }

  long word(long index) {
    return memory.getAtIndex(ValueLayout.JAVA_LONG, index);
  }

  void setWord(long index, long value) {
    memory.setAtIndex(ValueLayout.JAVA_LONG, index, value);
  }

  @Override
  public void close() {
    if (arena != null) {
      arena.close();
      arena = null;
      memory = MemorySegment.NULL;
    }
  }
}
