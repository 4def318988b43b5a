package dev.freshet.loadtests.process;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/// How a server is told of its store.
public record Store(List<String> flags, Map<String, String> environment) {
  public static Store directory(Path path) {
    return new Store(List.of("--store", path.toString()), Map.of());
  }
}
