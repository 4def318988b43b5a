package dev.freshet.sql.analysis;

import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/// Suggests the name that a wrong one was meant to be.
final class Spelling {
  private Spelling() {}

  /// `; Did you mean city?`, or nothing if no candidate is near.
  static String suggestion(String wrong, Stream<String> candidates) {
    String typed = wrong.toLowerCase(Locale.ROOT);
    int limit = Math.min(3, (typed.length() + 1) / 3);
    return candidates
        .filter(name -> !name.isEmpty() && Math.abs(name.length() - typed.length()) <= limit)
        .map(name -> Map.entry(name, distance(typed, name.toLowerCase(Locale.ROOT))))
        .filter(entry -> entry.getValue() <= limit)
        .min(Map.Entry.<String, Integer>comparingByValue().thenComparing(Map.Entry::getKey))
        .map(entry -> "; Did you mean " + entry.getKey() + "?")
        .orElse("");
  }

  /// Levenshtein's distance.
  private static int distance(String from, String to) {
    int[] row = IntStream.rangeClosed(0, to.length()).toArray();
    for (int i = 0; i < from.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 0; j < to.length(); j++) {
        int replaced = diagonal + (from.charAt(i) == to.charAt(j) ? 0 : 1);
        diagonal = row[j + 1];
        row[j + 1] = Math.min(replaced, Math.min(diagonal, row[j]) + 1);
      }
    }
    return row[to.length()];
  }
}
