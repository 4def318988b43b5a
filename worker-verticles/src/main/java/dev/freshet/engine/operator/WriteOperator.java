package dev.freshet.engine.operator;

import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Batch;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Writes a lane's rows to segments, and gives a row for each. If the lane ends before it has, the
/// segments are deleted.
final class WriteOperator implements Operator {
  private static final List<Type> OUTPUT =
      List.of(ScalarType.STRING, ScalarType.INT64, ScalarType.INT64);

  private final TableWriter writer;
  private final MemoryPool.Charge charge;
  private @Nullable Batch output;
  private boolean handedOver;

  WriteOperator(Step.Write step, LaneContext context) {
    writer = new TableWriter(context.segments().store(), step.dataset(), step.layout());
    charge = context.memory().charge("writing a table");
  }

  @Override
  public void accept(Batch batch) {
    writer.append(batch);
    if (!charge.trySet(MemoryPool.withRoomToGrow(writer.retainedBytes()))) {
      writer.flush();
      charge.set(writer.retainedBytes());
    }
  }

  @Override
  public void finish() {
    output =
        Batch.of(
            OUTPUT,
            writer.finish().stream()
                .map(file -> List.of(file.key(), file.rows(), file.bytes()))
                .toList());
  }

  @Override
  public @Nullable Batch poll() {
    Batch files = output;
    output = null;
    handedOver |= files != null;
    return files;
  }

  @Override
  public void close() {
    charge.close();
    if (!handedOver) {
      writer.abort();
    }
  }
}
