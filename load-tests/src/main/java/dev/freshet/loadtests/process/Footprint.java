package dev.freshet.loadtests.process;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/// Watches a process through Linux's `/proc`: its resident memory, mapped files aside, and the
/// files that it has open.
public final class Footprint implements AutoCloseable {
  private static final long SAMPLE_MILLIS = 20;

  private final Path process;
  private final ScheduledExecutorService timer = Executors.newSingleThreadScheduledExecutor();
  private final AtomicLong peakBytes = new AtomicLong();
  private final Future<?> sampling;

  public Footprint(long pid) {
    process = Path.of("/proc", Long.toString(pid));
    sampling = timer.scheduleAtFixedRate(this::sample, 0, SAMPLE_MILLIS, TimeUnit.MILLISECONDS);
  }

  private void sample() {
    try (Stream<String> status = Files.lines(process.resolve("status"))) {
      String line = status.filter(each -> each.startsWith("RssAnon:")).findAny().orElseThrow();
      peakBytes.accumulateAndGet(Long.parseLong(line.replaceAll("\\D", "")) << 10, Math::max);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /// The most that was resident since the last call.
  public long takePeakBytes() {
    if (sampling.isDone()) {
      throw new IllegalStateException("Cannot watch " + process, sampling.exceptionNow());
    }
    sample();
    return peakBytes.getAndSet(0);
  }

  /// How many open files are in `folder`, or were until they were deleted.
  public int openFilesIn(Path folder) throws IOException {
    Path real = folder.toRealPath();
    int count = 0;
    try (Stream<Path> descriptors = Files.list(process.resolve("fd"))) {
      for (Path descriptor : descriptors.toList()) {
        count += isIn(real, descriptor) ? 1 : 0;
      }
    }
    return count;
  }

  private static boolean isIn(Path folder, Path descriptor) throws IOException {
    try {
      return Files.readSymbolicLink(descriptor).startsWith(folder);
    } catch (NoSuchFileException _) {
      return false; // It has just been closed.
    }
  }

  @Override
  public void close() {
    timer.shutdownNow();
  }
}
