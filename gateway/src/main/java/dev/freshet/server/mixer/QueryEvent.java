package dev.freshet.server.mixer;

import dev.freshet.storage.vector.Batch;
import java.util.List;

/// What a running query reports: progress or partials, then rows, then done. Its batches are the
/// subscriber's to keep.
public sealed interface QueryEvent {
  /// The share of splits read, from 0 to 1.
  record Progress(double progress) implements QueryEvent {}

  record Partial(double progress, PartialResult result) implements QueryEvent {}

  /// The next rows of the exact result: at least one, and at most a few thousand.
  record Rows(Batch rows) implements QueryEvent {}

  /// The result is whole.
  record Done(List<StageStats> stages) implements QueryEvent {}
}
