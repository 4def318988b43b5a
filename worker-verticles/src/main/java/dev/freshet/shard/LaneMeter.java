package dev.freshet.shard;

/// Where one lane's time and rows went. Whatever time is not read, compute or write is waiting.
public final class LaneMeter {
  private final long startNanos = System.nanoTime();
  private long readNanos;
  private long computeNanos;
  private long writeNanos;
  private long rowsIn;
  private long rowsOut;
  private long markNanos;

  /// Starts timing a step.
  public void resume() {
    markNanos = System.nanoTime();
  }

  public void read(int rows) {
    readNanos += lap();
    rowsIn += rows;
  }

  public void computed() {
    computeNanos += lap();
  }

  public void wrote(int rows) {
    writeNanos += lap();
    rowsOut += rows;
  }

  public long rowsOut() {
    return rowsOut;
  }

  private long lap() {
    long before = markNanos;
    markNanos = System.nanoTime();
    return markNanos - before;
  }

  public LaneStats stats(int stage, LaneStats.Scanned scanned, long shuffleBytes, long spillBytes) {
    long waitNanos = System.nanoTime() - startNanos - readNanos - computeNanos - writeNanos;
    return new LaneStats(
        stage,
        scanned,
        rowsIn,
        rowsOut,
        shuffleBytes,
        spillBytes,
        waitNanos,
        readNanos,
        computeNanos,
        writeNanos);
  }
}
