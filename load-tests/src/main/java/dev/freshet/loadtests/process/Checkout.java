package dev.freshet.loadtests.process;

import static java.util.Objects.requireNonNull;

import java.nio.file.Path;

/// Where things are in the checkout under test.
public final class Checkout {
  private Checkout() {}

  public static Path launcher() {
    return root().resolve("freshet");
  }

  /// Holds generated and installed data between runs. `FRESHET_TEST_DATA` moves it.
  public static Path dataFolder() {
    String named = System.getenv("FRESHET_TEST_DATA");
    return named == null ? root().resolve("load-tests/target/data") : Path.of(named);
  }

  /// A page of the manual.
  public static Path page(String name) {
    return root().resolve("docs").resolve(name);
  }

  public static Path root() {
    return Path.of(requireNonNull(System.getProperty("freshet.root"), "-Dfreshet.root is not set"));
  }
}
