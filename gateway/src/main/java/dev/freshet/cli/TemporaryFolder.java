package dev.freshet.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// A folder that is made when first needed, and deleted on closing with all that is in it.
final class TemporaryFolder implements AutoCloseable {
  private @Nullable Path path;

  Path path() throws IOException {
    if (path == null) {
      path = Files.createTempDirectory("freshet-");
    }
    return path;
  }

  @Override
  public void close() throws IOException {
    if (path != null) {
      try (Stream<Path> files = Files.walk(path)) {
        for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(file);
        }
      }
    }
  }
}
