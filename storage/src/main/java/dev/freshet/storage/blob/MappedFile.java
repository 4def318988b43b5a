package dev.freshet.storage.blob;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.nio.file.attribute.FileTime;
import org.jspecify.annotations.Nullable;

/// A file in memory, which shows whatever is written to the file later.
final class MappedFile implements Blob {
  private final Path path;
  private final MemorySegment bytes;
  private final Stamp stamp;

  private record Stamp(long size, FileTime modified, @Nullable Object identity) {
    static Stamp of(Path path) throws IOException {
      BasicFileAttributes file = Files.readAttributes(path, BasicFileAttributes.class);
      return new Stamp(file.size(), file.lastModifiedTime(), file.fileKey());
    }
  }

  MappedFile(Path path) throws IOException {
    this.path = path;
    stamp = Stamp.of(path);
    try (FileChannel file = FileChannel.open(path)) {
      bytes = file.map(FileChannel.MapMode.READ_ONLY, 0, file.size(), Arena.ofAuto());
    }
  }

  @Override
  public long size() {
    return bytes.byteSize();
  }

  @Override
  public MemorySegment read(long offset, long length) {
    return bytes.asSlice(offset, length);
  }

  @Override
  public boolean hasChanged() {
    try {
      return !stamp.equals(Stamp.of(path));
    } catch (NoSuchFileException _) {
      return false; // A deleted file stays whole for those who have it open.
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + path + ": " + e, e);
    }
  }
}
