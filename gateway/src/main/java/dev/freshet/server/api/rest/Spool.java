package dev.freshet.server.api.rest;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// The files that hold uploads until their loads end, a bounded number of them.
///
/// Nodes may share the directory. Each keeps its files in a folder of its own, and holds a lock on
/// a file beside it. The system frees the lock of a node that dies, so the next to start knows
/// which folders to delete.
final class Spool implements AutoCloseable {
  static final int MAX_FILES = 64;

  private static final Logger LOG = LoggerFactory.getLogger(Spool.class);

  /// This process's folders. Merely opening and closing their lock files would free the locks.
  private static final Set<String> OWN = ConcurrentHashMap.newKeySet();

  private final String name = UUID.randomUUID().toString();
  private final Path folder;
  private final FileChannel lock;
  private final Set<Path> files = new HashSet<>();

  Spool(Path directory) {
    folder = directory.resolve(name);
    OWN.add(name);
    try {
      Files.createDirectories(directory);
      deleteAbandoned(directory);
      lock = openLock(folder);
      lock.lock();
      Files.createDirectory(folder);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /// A new, empty file.
  synchronized Path create() throws IOException {
    if (files.size() >= MAX_FILES) {
      throw new FreshetException(
          Reason.RATE_LIMIT_EXCEEDED,
          "Exceeded rate limits: this node already holds " + MAX_FILES + " unfinished uploads");
    }
    // Beside a cache, the folder may have been deleted with it.
    Files.createDirectories(folder);
    Path file = Files.createFile(folder.resolve(UUID.randomUUID().toString()));
    files.add(file);
    return file;
  }

  void delete(Path file) {
    try {
      Files.deleteIfExists(file);
    } catch (IOException failure) {
      LOG.warn("Could not delete the upload {}", file, failure);
    }
    synchronized (this) {
      files.remove(file);
    }
  }

  @Override
  public void close() {
    try (lock) {
      deleteFolder(folder);
    } catch (IOException failure) {
      LOG.warn("Could not delete the uploads in {}", folder, failure);
    }
    OWN.remove(name);
  }

  private static synchronized void deleteAbandoned(Path directory) throws IOException {
    for (Path other : list(directory)) {
      if (Files.isDirectory(other) && !OWN.contains(String.valueOf(other.getFileName()))) {
        try (FileChannel channel = openLock(other)) {
          if (channel.tryLock() != null) {
            deleteFolder(other);
          }
        }
      }
    }
  }

  private static void deleteFolder(Path folder) throws IOException {
    for (Path file : list(folder)) {
      Files.deleteIfExists(file);
    }
    Files.deleteIfExists(folder);
    Files.deleteIfExists(lockFile(folder));
  }

  private static List<Path> list(Path folder) throws IOException {
    try (Stream<Path> children = Files.list(folder)) {
      return children.toList();
    } catch (NoSuchFileException _) {
      return List.of(); // Another node was quicker.
    }
  }

  private static FileChannel openLock(Path folder) throws IOException {
    return FileChannel.open(lockFile(folder), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  private static Path lockFile(Path folder) {
    return folder.resolveSibling(folder.getFileName() + ".lock");
  }
}
