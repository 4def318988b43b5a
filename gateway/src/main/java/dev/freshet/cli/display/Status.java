package dev.freshet.cli.display;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.Locale;

/// Words and bars for how work is going.
public final class Status {
  private static final int BAR_WIDTH = 24;
  private static final List<String> UNITS = List.of("kB", "MB", "GB", "TB");

  private Status() {}

  public static String bar(double share, String label) {
    int filled = Math.clamp((long) (share * BAR_WIDTH), 0, BAR_WIDTH);
    String bar = "█".repeat(filled) + "░".repeat(BAR_WIDTH - filled);
    return String.format(Locale.ROOT, "%s %3d%%  %s", bar, (int) (share * 100), label);
  }

  /// One line from a `done` frame's statistics.
  public static String summary(JsonNode stats, boolean hasResult) {
    String time = String.format(Locale.ROOT, " in %.2f s", stats.path("elapsedMs").asLong() / 1e3);
    if (stats.has("affectedRows")) {
      return count(stats.path("affectedRows").asLong(), "row") + " affected" + time;
    }
    if (!hasResult) {
      return "Done" + time;
    }
    return count(stats.path("totalRows").asLong(), "row")
        + time
        + "; scanned "
        + count(stats.path("rowsScanned").asLong(), "row")
        + ", "
        + bytes(stats.path("bytesProcessed").asLong());
  }

  public static String count(long count, String noun) {
    return String.format(Locale.ROOT, "%,d %s%s", count, noun, count == 1 ? "" : "s");
  }

  public static String bytes(long bytes) {
    if (bytes < 1000) {
      return count(bytes, "byte");
    }
    int power = Math.min((int) Math.log10((double) bytes) / 3, UNITS.size());
    return String.format(
        Locale.ROOT, "%.1f %s", bytes / Math.pow(1000, power), UNITS.get(power - 1));
  }
}
