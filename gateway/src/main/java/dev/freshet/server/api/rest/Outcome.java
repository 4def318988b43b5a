package dev.freshet.server.api.rest;

import dev.freshet.server.job.JobStats;
import dev.freshet.server.load.LoadResult;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.vector.Batch;
import java.util.List;
import java.util.NavigableMap;

/// How a job ended.
sealed interface Outcome {
  /// A script's last result, in batches by the number of their first row.
  record Answered(List<Field> fields, NavigableMap<Long, Batch> rows, JobStats stats)
      implements Outcome {}

  record Loaded(LoadResult result) implements Outcome {}

  record Failed(FreshetException failure) implements Outcome {}
}
