package dev.freshet.storage.location;

import static java.util.Objects.requireNonNull;

import dev.freshet.storage.blob.BlobOutput;
import dev.freshet.storage.error.FreshetException;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/// The gateway's file system. A path counts by where it leads once its links are followed.
final class Disk implements Volume {
  private static final String TEMPORARY = ".freshet-export-";

  private final List<Path> allowed;
  private final List<Path> reserved;

  Disk(List<Path> allowed, List<Path> reserved) {
    this.allowed = allowed.stream().map(Disk::real).toList();
    this.reserved = reserved.stream().map(Disk::real).toList();
    for (Path folder : this.allowed) {
      if (!Files.isDirectory(folder) || isReserved(folder)) {
        throw FreshetException.invalid(
            "--allow-location takes a folder that exists and is outside the store, not " + folder);
      }
    }
  }

  /// The path with no links, as far as it exists.
  private static Path real(Path path) {
    Path existing = path;
    while (!Files.exists(existing, LinkOption.NOFOLLOW_LINKS)) {
      existing = requireNonNull(existing.getParent());
    }
    try {
      return existing.toRealPath().resolve(existing.relativize(path));
    } catch (IOException _) {
      throw Locations.denied("file://" + path); // A link to nowhere could come to lead anywhere.
    }
  }

  private boolean isReserved(Path real) {
    return reserved.stream().anyMatch(real::startsWith);
  }

  private Path resolve(String path) {
    Path real = real(Path.of("/" + path));
    if (allowed.stream().noneMatch(real::startsWith) || isReserved(real)) {
      throw Locations.denied("file:///" + path);
    }
    return real;
  }

  /// Links to folders are not entered.
  @Override
  public List<String> list(String prefix, Predicate<String> wanted, int limit) {
    List<String> paths = new ArrayList<>();
    String folder = prefix.substring(0, prefix.lastIndexOf('/') + 1);
    Path real = resolve(folder);
    try {
      if (Files.isDirectory(real)) {
        collect(real, folder, path -> path.startsWith(prefix), wanted, limit, paths);
      }
    } catch (IOException e) {
      throw failure("list", prefix, e);
    }
    return paths;
  }

  private void collect(
      Path folder,
      String name,
      Predicate<String> entered,
      Predicate<String> wanted,
      int limit,
      List<String> paths)
      throws IOException {
    try (DirectoryStream<Path> children = Files.newDirectoryStream(folder)) {
      for (Path child : children) {
        String own = String.valueOf(child.getFileName());
        String path = name + own;
        if (paths.size() == limit
            || !entered.test(path)
            || isReserved(child)
            || own.startsWith(TEMPORARY)) {
          continue;
        }
        if (Files.isDirectory(child, LinkOption.NOFOLLOW_LINKS)) {
          collect(child, path + "/", entered, wanted, limit, paths);
        } else if (wanted.test(path) && Files.isRegularFile(child)) {
          paths.add(path);
        }
      }
    }
  }

  @Override
  public Optional<InputStream> open(String path) {
    Path file = resolve(path);
    try {
      return Files.isRegularFile(file)
          ? Optional.of(Files.newInputStream(file, LinkOption.NOFOLLOW_LINKS))
          : Optional.empty();
    } catch (IOException e) {
      throw failure("read", path, e);
    }
  }

  @Override
  public BlobOutput create(String path) {
    Path file = resolve(path);
    if (Files.isDirectory(file)) {
      throw FreshetException.invalid("file:///" + path + " is a folder");
    }
    try {
      return new Output(path, file);
    } catch (IOException e) {
      throw failure("create", path, e);
    }
  }

  /// Removes the name, and not what a link of that name leads to.
  @Override
  public void delete(String path) {
    int name = path.lastIndexOf('/') + 1;
    try {
      Files.deleteIfExists(resolve(path.substring(0, name)).resolve(path.substring(name)));
    } catch (IOException e) {
      throw failure("delete", path, e);
    }
  }

  private static UncheckedIOException failure(String verb, String path, IOException cause) {
    return new UncheckedIOException("Cannot " + verb + " file:///" + path + ": " + cause, cause);
  }

  private static final class Output extends BlobOutput {
    private final String path;
    private final Path target;
    private final Path folder;
    private final Path temporary;
    private final FileOutputStream file;
    private Path oldestFolder;

    Output(String path, Path target) throws IOException {
      this.path = path;
      this.target = target;
      folder = requireNonNull(target.getParent());
      oldestFolder = folder;
      while (!Files.exists(oldestFolder)) {
        oldestFolder = requireNonNull(oldestFolder.getParent());
      }
      temporary = Files.createDirectories(folder).resolve(TEMPORARY + UUID.randomUUID());
      file = new FileOutputStream(temporary.toFile());
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
      try {
        file.write(bytes, offset, length);
      } catch (IOException e) {
        throw failure("write", path, e);
      }
    }

    @Override
    public void finish() {
      try {
        file.getFD().sync();
        Files.move(temporary, target, StandardCopyOption.ATOMIC_MOVE);
        for (Path each = folder;
            each != null && each.startsWith(oldestFolder);
            each = each.getParent()) {
          try (FileChannel channel = FileChannel.open(each)) {
            channel.force(true);
          }
        }
      } catch (IOException e) {
        throw failure("create", path, e);
      }
    }

    @Override
    public void close() {
      try (file) {
        Files.deleteIfExists(temporary);
      } catch (IOException e) {
        throw failure("close", path, e);
      }
    }
  }
}
