package dev.freshet.engine.window;

import static dev.freshet.storage.type.ScalarType.INT64;
import static org.assertj.core.api.Assertions.assertThat;

import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.engine.plan.Step;
import dev.freshet.engine.plan.WindowCall;
import dev.freshet.engine.plan.WindowFrame;
import dev.freshet.engine.plan.WindowFrame.Bound;
import dev.freshet.engine.plan.WindowFrame.Edge;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.SpillSpace;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.SortKey;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/// Random frames over pages of a few rows, against a loop over each frame.
class WindowsTest {
  private static final int PARTITION = 0;
  private static final int KEY = 1;
  private static final int VALUE = 2;

  @TempDir Path folder;

  @Test
  void everyFrameHasItsOwnRows() {
    for (int seed = 0; seed < 150; seed++) {
      Random random = new Random(seed);
      List<List<Long>> rows = sortedRows(random);
      int start = random.nextInt(4);
      WindowFrame frame =
          new WindowFrame(
              random.nextBoolean(),
              bound(start, random),
              bound(random.nextInt(Math.max(start, 1), 5), random));
      List<List<Object>> expected =
          IntStream.range(0, rows.size()).mapToObj(i -> expected(rows, i, frame)).toList();

      assertThat(run(rows, frame, List.of(1, 3, 8, 100).get(seed % 4), seed % 5 == 0))
          .as("seed %d", seed)
          .isEqualTo(expected);
    }
  }

  private static List<List<Long>> sortedRows(Random random) {
    int partitionRows = List.of(2, 30, 1000).get(random.nextInt(3));
    List<List<Long>> rows = new ArrayList<>();
    for (long partition = 0, key = 0; rows.size() < 220; key += random.nextInt(3)) {
      partition += random.nextInt(partitionRows) == 0 ? 1 : 0;
      rows.add(
          Arrays.asList(partition, key, random.nextInt(4) == 0 ? null : random.nextLong(1000)));
    }
    return rows;
  }

  private static Bound bound(int edge, Random random) {
    long offset = random.nextLong(random.nextBoolean() ? 4 : 90);
    return new Bound(Edge.values()[edge], edge % 2 == 1 ? new Literal(offset, INT64) : null);
  }

  private static List<Object> expected(List<List<Long>> rows, int row, WindowFrame frame) {
    List<Long> all = new ArrayList<>();
    for (int other = 0; other < rows.size(); other++) {
      long distance =
          frame.byRange() ? rows.get(other).get(KEY) - rows.get(row).get(KEY) : other - row;
      if (rows.get(other).get(PARTITION).equals(rows.get(row).get(PARTITION))
          && distance >= distance(frame.start())
          && distance <= distance(frame.end())) {
        all.add(rows.get(other).get(VALUE));
      }
    }
    List<Long> present = all.stream().filter(Objects::nonNull).toList();
    return Arrays.asList(
        present.stream().reduce(Long::sum).orElse(null),
        all.isEmpty() ? null : all,
        present.size() < 2 ? null : present.get(1),
        present.isEmpty() ? null : present.getLast());
  }

  private static long distance(Bound bound) {
    return switch (bound.edge()) {
      case UNBOUNDED_PRECEDING -> Long.MIN_VALUE;
      case PRECEDING -> -(Long) bound.offset().value();
      case CURRENT_ROW -> 0;
      case FOLLOWING -> (Long) bound.offset().value();
      case UNBOUNDED_FOLLOWING -> Long.MAX_VALUE;
    };
  }

  private List<List<Object>> run(
      List<List<Long>> rows, WindowFrame frame, int pageRows, boolean spills) {
    List<WindowCall> calls =
        List.of(
            aggregate(Aggregation.of("sum", List.of(INT64), INT64), frame),
            aggregate(Aggregation.of("array_agg", List.of(INT64), new ArrayType(INT64)), frame),
            new WindowCall("nth_value", null, INT64, true, List.of(new Literal(2L, INT64)), frame),
            new WindowCall("last_value", null, INT64, true, List.of(), frame));
    Step.Window step =
        new Step.Window(
            List.of(PARTITION),
            List.of(SortKey.ascending(KEY)),
            calls.stream().map(call -> new Step.Analytic(call, List.of(VALUE))).toList());
    MemoryPool memory = new MemoryPool(1 << 26);
    SpillSpace spill = SpillSpace.open(folder).forQuery(spills);
    List<List<Object>> results = new ArrayList<>();
    try (Windows windows = new Windows(step, pageRows, memory, spill)) {
      for (int from = 0; from < rows.size(); from += 20) {
        windows.add(Batch.of(List.of(INT64, INT64, INT64), rows.subList(from, from + 20)));
        drain(windows, results);
      }
      windows.finish();
      drain(windows, results);
    }
    assertThat(memory.chargedBytes()).isZero();
    assertThat(spill.writtenBytes() > 0).isEqualTo(spills);
    return results;
  }

  private static WindowCall aggregate(Aggregation call, WindowFrame frame) {
    return new WindowCall(call.function(), call, call.type(), false, List.of(), frame);
  }

  private static void drain(Windows windows, List<List<Object>> results) {
    for (Batch batch = windows.next(); batch != null; batch = windows.next()) {
      for (int row = 0; row < batch.size(); row++) {
        results.add(batch.row(row).subList(VALUE + 1, batch.columns().size()));
      }
    }
  }
}
