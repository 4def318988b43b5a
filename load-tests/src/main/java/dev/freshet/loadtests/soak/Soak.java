package dev.freshet.loadtests.soak;

import static java.util.stream.Collectors.joining;

import dev.freshet.loadtests.client.Client;
import dev.freshet.loadtests.process.Command;
import dev.freshet.loadtests.process.Footprint;
import dev.freshet.loadtests.process.Server;
import dev.freshet.loadtests.soak.Activities.Activity;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/// Runs the [Activities] at their rates, and after each period reads what the idle server holds.
public final class Soak {
  private static final int PERIODS = 12;
  private static final int LARGEST_CLASSES = 25;
  private static final double MEBIBYTE = 1 << 20;
  private static final Duration SETTLING = Duration.ofSeconds(30);
  private static final Duration POLL = Duration.ofMillis(50);

  private final Server server;
  private final int periodSeconds;
  private final List<Gauge> gauges =
      new ArrayList<>(
          List.of(
              new Gauge("Live heap MiB", 1.05, 3),
              new Gauge("Peak resident MiB", 1.05, 10),
              new Gauge("Threads", 1, 8),
              new Gauge("Open files", 1, 8)));

  public Soak(Server server, Duration length) {
    this.server = server;
    this.periodSeconds = (int) Math.max(1, length.toSeconds() / PERIODS);
  }

  /// Prints a row a period, and says whether every figure stayed flat.
  ///
  /// @throws ExecutionException if a request failed, or had a wrong answer
  public boolean run() throws IOException, InterruptedException, ExecutionException {
    try (Activities activities = new Activities(server.client());
        Footprint footprint = new Footprint(server.process().pid());
        ExecutorService clients = Executors.newVirtualThreadPerTaskExecutor()) {
      activities.all().forEach(it -> gauges.add(new Gauge(it.name() + " ms", 1.5, 2)));
      System.out.println(
          gauges.stream().map(it -> it.name).collect(joining(" | ", "| Second | ", " | Cores |")));
      System.out.println("|--:".repeat(gauges.size() + 2) + "|");
      for (int period = 0; period < PERIODS; period++) {
        Duration before = cpuTime();
        List<Future<Double>> latencies = clients.invokeAll(work(activities.all(), period));
        double cores = cpuTime().minus(before).toMillis() / 1e3 / periodSeconds;
        List<Double> readings = holdings(footprint);
        for (Future<Double> latency : latencies) {
          readings.add(latency.get());
        }
        print((period + 1) * periodSeconds, readings, cores);
      }
    }
    gauges.forEach(System.out::println);
    if (!gauges.getFirst().isFlat()) {
      heapHistogram().lines().limit(LARGEST_CLASSES).forEach(System.out::println);
    }
    return gauges.stream().allMatch(Gauge::isFlat);
  }

  private List<Callable<Double>> work(List<Activity> activities, int period) {
    return activities.stream().<Callable<Double>>map(it -> () -> medianMillis(it, period)).toList();
  }

  private double medianMillis(Activity activity, int period)
      throws IOException, InterruptedException {
    int turns = activity.turnsASecond() * periodSeconds;
    long gap = TimeUnit.SECONDS.toNanos(1) / activity.turnsASecond();
    long start = System.nanoTime();
    var random = new Random(activity.name().hashCode() + period); // So that turns do not coincide.
    List<Double> millis = new ArrayList<>();
    for (int turn = 0; turn < turns; turn++) {
      TimeUnit.NANOSECONDS.sleep(start + (turn * gap) + random.nextLong(gap) - System.nanoTime());
      long begun = System.nanoTime();
      activity.turn().take((period * turns) + turn);
      millis.add((System.nanoTime() - begun) / 1e6);
    }
    return Gauge.median(millis);
  }

  private List<Double> holdings(Footprint footprint) throws IOException, InterruptedException {
    awaitIdle(server.client());
    return new ArrayList<>(
        List.of(
            liveHeapBytes() / MEBIBYTE,
            footprint.takePeakBytes() / MEBIBYTE,
            entries("task"),
            entries("fd")));
  }

  private static void awaitIdle(Client freshet) throws IOException, InterruptedException {
    long polls = SETTLING.dividedBy(POLL);
    while (freshet.metric("freshet_queries_running") > 0
        || freshet.metric("freshet_memory_charged_bytes") > 0) {
      if (--polls == 0) {
        throw new IOException("The server still runs a query, or holds its memory, with no client");
      }
      Thread.sleep(POLL);
    }
  }

  private long liveHeapBytes() throws IOException, InterruptedException {
    String histogram = heapHistogram();
    return Long.parseLong(histogram.substring(histogram.lastIndexOf(' ') + 1));
  }

  /// It collects garbage first, and ends with the total.
  private String heapHistogram() throws IOException, InterruptedException {
    String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
    String pid = Long.toString(server.process().pid());
    try (Command histogram = Command.program(List.of(jcmd, pid, "GC.class_histogram"))) {
      histogram.awaitSuccess();
      return histogram.output().strip();
    }
  }

  private double entries(String folder) throws IOException {
    try (Stream<Path> all =
        Files.list(Path.of("/proc", Long.toString(server.process().pid()), folder))) {
      return (double) all.count();
    }
  }

  private Duration cpuTime() {
    return ProcessHandle.of(server.process().pid())
        .flatMap(process -> process.info().totalCpuDuration())
        .orElseThrow();
  }

  private void print(int second, List<Double> readings, double cores) {
    StringBuilder row = new StringBuilder("| " + second);
    for (int i = 0; i < gauges.size(); i++) {
      row.append(" | ").append(gauges.get(i).add(readings.get(i)));
    }
    System.out.printf(Locale.ROOT, "%s | %.2f |%n", row, cores);
  }
}
