package dev.freshet.engine.operator;

import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/// Runs steps over rows given as lists.
final class Pipelines {
  static final Environment ENVIRONMENT = Environment.of(ZoneOffset.UTC, Instant.EPOCH);

  private Pipelines() {}

  static LaneContext context(MemoryPool memory, Map<Integer, BuildSide> builds) {
    return new LaneContext(ENVIRONMENT, memory, null, builds);
  }

  /// The output, after checking that the steps gave back all that they charged.
  static List<List<Object>> run(List<Step> steps, Map<Integer, BuildSide> builds, Batch input) {
    MemoryPool memory = new MemoryPool(Long.MAX_VALUE);
    List<List<Object>> rows = new ArrayList<>();
    try (Pipeline pipeline = new Pipeline(steps, context(memory, builds))) {
      for (int from = 0; !pipeline.isDone(); ) {
        if (!pipeline.needsInput()) {
          Batch output = pipeline.advance();
          for (int row = 0; output != null && row < output.size(); row++) {
            rows.add(output.row(row));
          }
        } else if (from < input.size()) {
          pipeline.accept(
              input.slice(from, Math.min(from + Batch.ROWS, input.size()), Allocator.HEAP));
          from += Batch.ROWS;
        } else {
          pipeline.finish();
        }
      }
    }
    assertThat(memory.chargedBytes()).isZero();
    return rows;
  }
}
