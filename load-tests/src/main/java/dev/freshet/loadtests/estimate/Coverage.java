package dev.freshet.loadtests.estimate;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Locale;

/// How one aggregate's estimates fared, over many runs of a query.
public final class Coverage {
  private static final double FIRST_PROGRESS = 0.1;
  private static final double LAST_PROGRESS = 0.9;
  private static final double EARLY_PROGRESS = 0.2;
  private static final double LEAST_SHARE = 0.9;
  private static final double MOST_WIDTH = 1.5;

  private long bounds;
  private long held;
  private long earlyCells;
  private long earlyBounds;
  private long widths;
  private double widthSum;

  /// Notes one cell of a partial.
  ///
  /// @param textbookError half the width for a simple random sample of rows, or NaN if none applies
  void add(double progress, JsonNode estimate, double exact, double textbookError) {
    if (progress < FIRST_PROGRESS || progress > LAST_PROGRESS || !estimate.has("low")) {
      return;
    }
    double low = estimate.required("low").asDouble();
    double high = estimate.required("high").asDouble();
    bounds++;
    held += low <= exact && exact <= high ? 1 : 0;
    if (!Double.isNaN(textbookError)) {
      widths++;
      widthSum += (high - low) / (2 * textbookError);
    }
  }

  static boolean isEarly(double progress) {
    return progress <= EARLY_PROGRESS;
  }

  /// Notes a cell of a run's last early partial.
  void addEarly(JsonNode estimate) {
    earlyCells++;
    earlyBounds += estimate.has("low") ? 1 : 0;
  }

  public boolean passes() {
    return held >= LEAST_SHARE * (double) bounds
        && earlyBounds >= LEAST_SHARE * (double) earlyCells
        && bounds > 0
        && widthSum <= MOST_WIDTH * (double) widths;
  }

  /// Cells of a table: the share that held, the share with bounds early, and the relative width.
  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%5.1f%% | %5.1f%% | %s",
        100.0 * (double) held / (double) bounds,
        100.0 * (double) earlyBounds / (double) earlyCells,
        widths == 0 ? "" : String.format(Locale.ROOT, "%.2f", widthSum / (double) widths));
  }
}
