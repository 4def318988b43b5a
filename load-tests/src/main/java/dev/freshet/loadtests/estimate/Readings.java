package dev.freshet.loadtests.estimate;

import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.process.Command;
import java.io.IOException;
import java.io.Writer;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;

/// A table in time order, with eight groups `g` that span it and a column for each way in which
/// values may be unkind to a sample. `k` is a key of `sensors`, and `w` a weight.
public final class Readings {
  public static final String DATASET = "bounds";

  /// Each has values around 100.
  static final List<String> COLUMNS = List.of("shuffled", "trend", "pareto", "burst");

  private static final int SENSORS = 1000;
  private static final double PARETO_SHAPE = 1.1;
  private static final double BURST_START = 0.61;
  private static final double BURST_LENGTH = 0.01;

  private Readings() {}

  /// Makes the tables unless the server has them.
  public static void load(Client freshet, int rows) throws IOException, InterruptedException {
    freshet.query(
        """
        CREATE SCHEMA IF NOT EXISTS bounds;
        CREATE TABLE IF NOT EXISTS bounds.sensors AS
          SELECT k, MOD(k, 3) = 0 AS outdoors FROM UNNEST(GENERATE_ARRAY(0, %d)) k;
        CREATE TABLE IF NOT EXISTS bounds.readings (g INT64, k INT64, w INT64,
          shuffled FLOAT64, trend FLOAT64, pareto FLOAT64, burst FLOAT64)
        """
            .formatted(SENSORS - 1));
    if (freshet.query("SELECT COUNT(*) FROM bounds.readings").onlyLong() > 0) {
      return;
    }
    Path file = Files.createTempFile("readings", ".csv");
    try {
      write(file, rows);
      try (Command load = Command.load(freshet.address(), "bounds.readings", file)) {
        load.awaitSuccess();
      }
    } finally {
      Files.delete(file);
    }
  }

  private static void write(Path file, int rows) throws IOException {
    SplittableRandom random = new SplittableRandom(1);
    try (Writer csv = Files.newBufferedWriter(file)) {
      csv.write("g,k,w,shuffled,trend,pareto,burst\n");
      for (int row = 0; row < rows; row++) {
        double time = (double) row / rows;
        boolean inBurst = time >= BURST_START && time < BURST_START + BURST_LENGTH;
        csv.write(random.nextInt(8) + "," + random.nextInt(SENSORS) + "," + random.nextInt(1, 10));
        csv.write(cents(random.nextDouble(200)));
        csv.write(cents(random.nextDouble(100) + 100 * time));
        csv.write(cents(50 * Math.pow(1 - random.nextDouble(), -1 / PARETO_SHAPE)));
        csv.write(cents(random.nextDouble(200) * (inBurst ? 5 : 1)));
        csv.write('\n');
      }
    }
  }

  private static String cents(double value) {
    return "," + BigDecimal.valueOf(Math.round(value * 100), 2);
  }
}
