package dev.freshet.storage.blob;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.RemovalCause;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// Copies of bytes that never change, by name, in a bounded folder that outlives the process.
/// Thread-safe.
///
/// An entry is a file, read whole into memory and checked every time. One that is missing, torn or
/// another's is a miss. So files need no sync and no lock, and may be evicted or deleted at any
/// moment.
///
///     content:u8[] crc32c:u32      the checksum covers the name, then the content
public final class DiskCache {
  private static final Logger LOG = LoggerFactory.getLogger(DiskCache.class);
  private static final String SUFFIX = ".freshet-cache";
  private static final int BLOCK_BYTES = 4096;

  /// Bounds the heap that the index takes, to some tens of megabytes.
  private static final int MAX_FILES = 250_000;

  private final Path folder;
  private final long capacityBlocks;
  private final Cache<String, Long> fileSizes;
  private final AtomicBoolean failing = new AtomicBoolean();

  /// Takes over the entries that are in `folder`. It touches no other file there.
  public DiskCache(Path folder, long capacityBytes) {
    this.folder = folder;
    capacityBlocks = capacityBytes / BLOCK_BYTES;
    long leastBlocks = Math.max(1, capacityBlocks / MAX_FILES);
    fileSizes =
        Caffeine.newBuilder()
            .maximumWeight(capacityBlocks)
            .weigher((String _, Long bytes) -> (int) Math.max(leastBlocks, blocks(bytes)))
            .executor(Runnable::run)
            .evictionListener(
                (@Nullable String file, @Nullable Long _, RemovalCause _) ->
                    delete(Objects.requireNonNull(file)))
            .build();
    try (DirectoryStream<Path> files =
        Files.newDirectoryStream(Files.createDirectories(folder), "*" + SUFFIX)) {
      files.forEach(
          file -> fileSizes.put(String.valueOf(file.getFileName()), file.toFile().length()));
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot open the cache at " + folder + ": " + e, e);
    }
  }

  /// Whether [#get] is likely to find it. This reads no file.
  public boolean has(String name) {
    return fileSizes.asMap().containsKey(fileName(name));
  }

  public Optional<ByteBuffer> get(String name) {
    String file = fileName(name);
    if (fileSizes.getIfPresent(file) == null) {
      return Optional.empty();
    }
    // Streams, unlike channels, survive an interrupt and keep no direct buffer for each thread.
    try (InputStream in = new FileInputStream(folder.resolve(file).toFile())) {
      byte[] sealed = in.readAllBytes();
      int length = sealed.length - Checksums.BYTES;
      if (length >= 0 && ByteBuffer.wrap(sealed).getInt(length) == checksum(name, sealed, length)) {
        return Optional.of(ByteBuffer.wrap(sealed).slice(0, length));
      }
    } catch (IOException e) {
      LOG.debug("The cache has lost {}", name, e);
    }
    fileSizes.invalidate(file);
    delete(file);
    return Optional.empty();
  }

  /// Keeps a copy if it can. A full or failing disk is no error.
  public void put(String name, byte[] content) {
    long size = content.length + (long) Checksums.BYTES;
    if (blocks(size) > capacityBlocks) {
      return;
    }
    String file = fileName(name);
    try (OutputStream out =
        new FileOutputStream(Files.createDirectories(folder).resolve(file).toFile())) {
      out.write(content);
      out.write(
          ByteBuffer.allocate(Checksums.BYTES)
              .putInt(checksum(name, content, content.length))
              .array());
    } catch (IOException e) {
      if (!failing.getAndSet(true)) {
        LOG.warn(
            "Cannot write to the cache at {}, so reads go to the store: {}", folder, e.toString());
      }
      delete(file);
      return;
    }
    failing.set(false);
    fileSizes.put(file, size);
  }

  private void delete(String file) {
    try {
      Files.deleteIfExists(folder.resolve(file));
    } catch (IOException e) {
      LOG.debug("Cannot delete {} from the cache", file, e);
    }
  }

  private static long blocks(long bytes) {
    return Math.ceilDiv(bytes, BLOCK_BYTES);
  }

  private static String fileName(String name) {
    return UUID.nameUUIDFromBytes(name.getBytes(UTF_8)) + SUFFIX;
  }

  private static int checksum(String name, byte[] content, int length) {
    CRC32C checksum = new CRC32C();
    checksum.update(name.getBytes(UTF_8));
    checksum.update(content, 0, length);
    return (int) checksum.getValue();
  }
}
