package dev.freshet.storage.change;

import java.util.concurrent.atomic.LongAdder;

/// What a node's [DatasetWriter]s have committed, and the size of their key indexes now.
public record WriteCounters(LongAdder rows, LongAdder fileBytes, LongAdder indexBytes) {
  public WriteCounters() {
    this(new LongAdder(), new LongAdder(), new LongAdder());
  }
}
