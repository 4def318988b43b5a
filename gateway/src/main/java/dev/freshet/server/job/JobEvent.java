package dev.freshet.server.job;

import dev.freshet.server.mixer.PartialResult;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.Batch;
import java.util.List;

/// What a job reports. A script gives its last statement's schema, then progress or partials, then
/// rows, then done.
public sealed interface JobEvent {
  /// The result's columns. A statement with no result has none.
  ///
  /// @param declared the columns that a CREATE gave its table or view
  record Schema(List<Field> fields, List<Field> declared) implements JobEvent {}

  /// The share of splits read, from 0 to 1.
  record Progress(double progress) implements JobEvent {}

  /// The answer so far, cut to fit one frame.
  record Partial(double progress, PartialResult result) implements JobEvent {}

  /// The next rows of the exact result: at least one, and few enough for one frame.
  record Rows(Batch rows) implements JobEvent {}

  /// The result is whole, and every change is durable.
  record Done(JobStats stats) implements JobEvent {}

  /// An event of a live query, whose rounds count from 1. Its [Done] ends only the round.
  record OfRound(int round, JobEvent event) implements JobEvent {}
}
