package dev.freshet.loadtests.benchmark;

import java.io.PrintStream;
import java.util.Arrays;
import java.util.Locale;

/// Prints a table of figures against their targets, and remembers whether all were met.
public final class Figures {
  private final PrintStream out;
  private boolean allMet = true;

  public Figures(PrintStream out) {
    this.out = out;
    out.printf("%n| Figure | Measured | Target |%n|---|---:|---|%n");
  }

  public static double quantile(double[] values, double share) {
    double[] sorted = Arrays.stream(values).sorted().toArray();
    return sorted[Math.max(0, (int) Math.ceil(share * sorted.length) - 1)];
  }

  public void note(String name, double value) {
    out.printf("| %s | %s | |%n", name, format(value));
  }

  public void atMost(String name, double value, double limit) {
    judge(name, value, "at most " + format(limit), value <= limit);
  }

  public void atLeast(String name, double value, double limit) {
    judge(name, value, "at least " + format(limit), value >= limit);
  }

  private void judge(String name, double value, String target, boolean met) {
    allMet &= met;
    out.printf("| %s | %s | %s%s |%n", name, format(value), target, met ? "" : ": MISSED");
  }

  private static String format(double value) {
    return String.format(Locale.ROOT, value >= 100 || value % 1 == 0 ? "%,.0f" : "%.2f", value);
  }

  public boolean allMet() {
    return allMet;
  }
}
