package dev.freshet.storage.blob;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;

/// A store in a directory, which several processes may share.
///
/// An object is written and synced under `.tmp`, which no key can name, and then hard-linked to its
/// key: unlike a rename, a link fails if the name is taken.
public final class DirectoryStore implements BlobStore {
  /// A younger temporary file may belong to another process that is still writing it.
  private static final Duration ABANDONED_AFTER = Duration.ofDays(1);

  private final Path root;
  private final Path temporaries;
  private final Cache<Path, Boolean> durableFolders =
      Caffeine.newBuilder().maximumSize(10_000).build();

  private volatile boolean hasWritten;

  /// Opens the store, creating its directory if need be. One that exists is left as it is until the
  /// first write.
  public DirectoryStore(Path directory) {
    root = directory.toAbsolutePath().normalize();
    temporaries = root.resolve(".tmp");
    try {
      Path existing = root;
      while (!Files.exists(existing)) {
        existing = parent(existing);
      }
      if (!Files.isDirectory(root)) {
        Files.createDirectories(root);
      }
      for (Path created = root; !created.equals(existing); created = parent(created)) {
        sync(parent(created));
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot open the store at " + root + ": " + e, e);
    }
  }

  @Override
  public BlobOutput create(String key) {
    return start(key);
  }

  @Override
  public boolean createIfAbsent(String key, byte[] content) {
    try (Output output = start(key)) {
      output.write(content);
      return output.publish();
    }
  }

  @Override
  public boolean adopt(String key, Path file) {
    try {
      if (!Files.getFileStore(file).equals(Files.getFileStore(root))) {
        return false;
      }
      createDurably(parent(path(key)));
      Files.createLink(path(key), file);
      return true;
    } catch (IOException e) {
      throw failure("create", key, e);
    }
  }

  @Override
  public Optional<byte[]> read(String key) {
    try {
      Path file = path(key);
      return isAbsent(file) ? Optional.empty() : Optional.of(Files.readAllBytes(file));
    } catch (NoSuchFileException _) {
      return Optional.empty();
    } catch (IOException e) {
      throw failure("read", key, e);
    }
  }

  @Override
  public Blob open(String key) {
    try {
      return new MappedFile(path(key));
    } catch (IOException e) {
      throw failure("open", key, e);
    }
  }

  @Override
  public List<String> list(String prefix) {
    int slash = prefix.lastIndexOf('/');
    List<String> keys = new ArrayList<>();
    try {
      Path folder = slash < 0 ? root : path(prefix.substring(0, slash));
      collect(folder, prefix.substring(0, slash + 1), prefix, keys);
    } catch (IOException e) {
      throw failure("list", prefix, e);
    }
    Collections.sort(keys);
    return keys;
  }

  @Override
  public List<String> folders(String prefix) {
    try {
      return children(path(prefix.substring(0, prefix.length() - 1))).stream()
          .filter(Files::isDirectory)
          .map(folder -> String.valueOf(folder.getFileName()))
          .filter(Keys::isValid)
          .map(name -> prefix + name + "/")
          .sorted()
          .toList();
    } catch (IOException e) {
      throw failure("list", prefix, e);
    }
  }

  @Override
  public void delete(String key) {
    try {
      Files.deleteIfExists(path(key));
    } catch (IOException e) {
      throw failure("delete", key, e);
    }
  }

  @Override
  public String toString() {
    return root.toString();
  }

  private void collect(Path folder, String folderKey, String prefix, List<String> keys)
      throws IOException {
    for (Path child : children(folder)) {
      String name = String.valueOf(child.getFileName());
      String key = folderKey + name;
      if (!Keys.isValid(name) || !key.startsWith(prefix)) {
        continue;
      }
      if (Files.isDirectory(child)) {
        collect(child, key + "/", prefix, keys);
      } else {
        keys.add(key);
      }
    }
  }

  /// Every query probes for a log entry and a floor that are seldom there, and an exception costs
  /// far more than the system call. Unlike `Files.exists`, this takes no other failure for absence.
  private boolean isAbsent(Path path) throws IOException {
    if (path.getFileSystem().provider().readAttributesIfExists(path, BasicFileAttributes.class)
        != null) {
      return false;
    }
    requirePresent();
    return true;
  }

  private List<Path> children(Path folder) throws IOException {
    if (isAbsent(folder)) {
      return List.of();
    }
    try (Stream<Path> children = Files.list(folder)) {
      return children.toList();
    } catch (NoSuchFileException _) {
      return List.of();
    }
  }

  /// An unmounted disk leaves an empty folder, which must not pass for an empty store.
  private void requirePresent() {
    Path landmark = hasWritten ? temporaries : root;
    if (!Files.isDirectory(landmark)) {
      throw new UncheckedIOException(
          "The store at %s is gone: there is no folder %s. Is its disk mounted?"
              .formatted(root, landmark),
          new IOException("No folder " + landmark));
    }
  }

  private void deleteAbandoned() throws IOException {
    long cutoff = Instant.now().minus(ABANDONED_AFTER).toEpochMilli();
    for (Path file : children(temporaries)) {
      if (file.toFile().lastModified() < cutoff) {
        Files.deleteIfExists(file);
      }
    }
  }

  private Path path(String key) {
    return root.resolve(Keys.check(key));
  }

  private Output start(String key) {
    try {
      if (!hasWritten) {
        Files.createDirectories(temporaries);
        deleteAbandoned();
        hasWritten = true;
      }
      return new Output(key);
    } catch (IOException e) {
      throw failure("create", key, e);
    }
  }

  /// Syncs even a folder that exists: another process may have made it a moment ago.
  private void createDurably(Path folder) throws IOException {
    if (!folder.equals(root) && durableFolders.getIfPresent(folder) == null) {
      createDurably(parent(folder));
      Files.createDirectories(folder);
      sync(parent(folder));
      durableFolders.put(folder, true);
    }
  }

  private static void sync(Path folder) throws IOException {
    try (FileChannel channel = FileChannel.open(folder)) {
      channel.force(true);
    }
  }

  private static Path parent(Path path) {
    return Objects.requireNonNull(path.getParent());
  }

  private UncheckedIOException failure(String verb, String key, IOException cause) {
    requirePresent();
    return new UncheckedIOException("Cannot " + verb + " " + key + ": " + cause, cause);
  }

  private final class Output extends BlobOutput {
    private final String key;
    private final Path target;
    private final Path temporary = temporaries.resolve(UUID.randomUUID().toString());
    private final FileOutputStream file;

    Output(String key) throws IOException {
      this.key = key;
      this.target = path(key);
      this.file = new FileOutputStream(temporary.toFile());
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      try {
        file.write(bytes, offset, length);
      } catch (IOException e) {
        throw failure("write", key, e);
      }
    }

    @Override
    public void finish() {
      boolean created = publish();
      close();
      if (!created) {
        throw failure("create", key, new FileAlreadyExistsException(key));
      }
    }

    boolean publish() {
      try {
        file.getFD().sync();
        createDurably(parent(target));
        boolean created = link();
        sync(parent(target));
        return created;
      } catch (IOException e) {
        throw failure("create", key, e);
      }
    }

    private boolean link() throws IOException {
      try {
        Files.createLink(target, temporary);
        return true;
      } catch (FileAlreadyExistsException _) {
        return false;
      }
    }

    @Override
    public void close() {
      try (file) {
        Files.deleteIfExists(temporary);
      } catch (IOException e) {
        throw failure("close", key, e);
      }
    }
  }
}
