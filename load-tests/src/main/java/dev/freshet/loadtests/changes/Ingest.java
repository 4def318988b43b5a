package dev.freshet.loadtests.changes;

import dev.freshet.loadtests.process.Server;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.function.ToDoubleFunction;

/// The server's state at each second of a run in which senders went as fast as they were answered.
record Ingest(List<Sample> samples) {
  private static final int QUERIES_A_SECOND = 2;

  record Sample(
      double seconds,
      long rows,
      double cpuSeconds,
      long storeBytes,
      long changeBytes,
      long compactionBytes,
      double backlog) {}

  static Ingest run(
      Server server,
      Path store,
      List<OrderSender> senders,
      int batchRows,
      Duration time,
      DayQueries queries)
      throws IOException, InterruptedException {
    long start = System.nanoTime();
    long end = start + time.toNanos();
    List<Sample> samples = new ArrayList<>(List.of(sample(server, store, senders, start)));
    try (ExecutorService threads = Executors.newCachedThreadPool()) {
      List<Future<?>> sending = new ArrayList<>();
      for (OrderSender sender : senders) {
        sending.add(
            threads.submit(
                () -> {
                  while (System.nanoTime() - end < 0) {
                    sender.send(batchRows);
                  }
                  return null;
                }));
      }
      for (long tick = 1; System.nanoTime() - end < 0; tick++) {
        queries.ask();
        long next = start + tick * Duration.ofSeconds(1).toNanos() / QUERIES_A_SECOND;
        Thread.sleep(Duration.ofNanos(next - System.nanoTime()));
        if (tick % QUERIES_A_SECOND == 0 || System.nanoTime() - end >= 0) {
          samples.add(sample(server, store, senders, start));
        }
      }
      for (Future<?> sender : sending) {
        sender.get();
      }
    } catch (ExecutionException failure) {
      throw new IOException("A sender failed", failure.getCause());
    }
    return new Ingest(samples);
  }

  private static Sample sample(Server server, Path store, List<OrderSender> senders, long start)
      throws IOException, InterruptedException {
    Duration cpu =
        ProcessHandle.of(server.process().pid())
            .orElseThrow()
            .info()
            .totalCpuDuration()
            .orElseThrow();
    return new Sample(
        (System.nanoTime() - start) / 1e9,
        senders.stream().mapToLong(OrderSender::acknowledgedRows).sum(),
        cpu.toNanos() / 1e9,
        size(store.toFile()),
        server.client().metric("freshet_changes_written_bytes_total"),
        server.client().metric("freshet_compaction_written_bytes_total"),
        server.client().gauge("freshet_compaction_backlog"));
  }

  /// `File` gives 0 for one that has just been deleted, where `Files.walk` would throw.
  static long size(File file) {
    File[] children = file.listFiles();
    long bytes = children == null ? file.length() : 0;
    for (int i = 0; children != null && i < children.length; i++) {
      bytes += size(children[i]);
    }
    return bytes;
  }

  /// The part of the run between these shares of it.
  Ingest part(double from, double to) {
    int last = samples.size() - 1;
    int first = Math.min((int) (from * last), last - 1);
    return new Ingest(samples.subList(first, Math.max(first + 1, (int) (to * last)) + 1));
  }

  double rate() {
    return growth(Sample::rows) / growth(Sample::seconds);
  }

  double cpuMicrosPerChange() {
    return 1e6 * growth(Sample::cpuSeconds) / growth(Sample::rows);
  }

  double writeAmplification() {
    return 1 + growth(Sample::compactionBytes) / growth(Sample::changeBytes);
  }

  double writtenBytes() {
    return growth(Sample::changeBytes) + growth(Sample::compactionBytes);
  }

  double peak(ToDoubleFunction<Sample> figure) {
    return samples.stream().mapToDouble(figure).max().orElseThrow();
  }

  double mean(ToDoubleFunction<Sample> figure) {
    return samples.stream().mapToDouble(figure).average().orElseThrow();
  }

  private double growth(ToDoubleFunction<Sample> figure) {
    return figure.applyAsDouble(samples.getLast()) - figure.applyAsDouble(samples.getFirst());
  }

  /// Prints each tenth of the run.
  void print(PrintStream out) {
    out.println("| Until s | Upserts/s | CPU µs each | Store MB | Backlog |");
    out.println("|--------:|----------:|------------:|---------:|--------:|");
    for (int tenth = 0; tenth < 10; tenth++) {
      Ingest part = part(tenth / 10.0, (tenth + 1) / 10.0);
      out.printf(
          Locale.ROOT,
          "| %7.0f | %,9.0f | %11.1f | %8.0f | %7.2f |%n",
          part.samples().getLast().seconds(),
          part.rate(),
          part.cpuMicrosPerChange(),
          part.mean(Sample::storeBytes) / 1e6,
          part.peak(Sample::backlog));
    }
  }
}
