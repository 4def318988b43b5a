package dev.freshet.engine.function;

import java.util.List;

/// A section of the function reference, `docs/functions.md`, which is generated from these.
public record Chapter(String title, List<Entry> entries) {
  public Chapter {
    entries = List.copyOf(entries);
  }

  /// One function. A test runs `example` and `result`, each after SELECT, and expects one value.
  ///
  /// @param signatures in the notation of [Signature#parse]
  public record Entry(
      String usage, List<String> signatures, String summary, String example, String result) {
    public Entry {
      signatures = List.copyOf(signatures);
    }
  }
}
