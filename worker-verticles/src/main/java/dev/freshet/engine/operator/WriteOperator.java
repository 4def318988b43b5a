package dev.freshet.engine.operator;

import dev.freshet.engine.plan.Step;
import dev.freshet.engine.plan.Written;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.segment.PartitionLimit;
import dev.freshet.storage.segment.TableWriter;
import dev.freshet.storage.vector.Batch;
import org.jspecify.annotations.Nullable;

/// Writes a lane's rows to segments, and gives a row for each. If the lane ends before it has, the
/// segments are deleted.
final class WriteOperator implements Operator {
  private final TableWriter writer;
  private final PartitionLimit partitions;
  private final MemoryPool.Charge charge;
  private @Nullable Batch output;
  private boolean handedOver;

  WriteOperator(Step.Write step, LaneContext context) {
    writer =
        new TableWriter(context.segments().store(), step.dataset(), step.layout(), step.hidden());
    partitions = new PartitionLimit(step.layout());
    charge = context.memory().charge("writing a table");
  }

  @Override
  public void accept(Batch batch) {
    partitions.check(batch);
    writer.append(batch);
    if (!charge.trySet(MemoryPool.withRoomToGrow(writer.retainedBytes()))) {
      writer.flush();
      charge.set(writer.retainedBytes());
    }
  }

  @Override
  public void finish() {
    output = Written.toBatch(writer.finish().stream().map(Written.NewFile::new).toList());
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
