package dev.freshet.engine.operator;

import dev.freshet.engine.plan.Step;
import dev.freshet.engine.plan.Written;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.export.ExportFile;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.vector.Batch;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Writes a lane's rows to users' files in the store, and gives a row for each.
final class ExportOperator implements Operator {
  private final Step.Export step;
  private final BlobStore store;
  private final MemoryPool.Charge charge;
  private final List<Written> files = new ArrayList<>();
  private @Nullable ExportFile file;
  private @Nullable Batch output;

  ExportOperator(Step.Export step, LaneContext context) {
    this.step = step;
    store = context.segments().store();
    charge = context.memory().charge("writing an export");
  }

  @Override
  public void accept(Batch batch) {
    if (file == null) {
      file = new ExportFile(store, step.keyPrefix(), step.fields(), step.options());
    }
    file.write(batch);
    charge.set(file.retainedBytes());
    if (file.bytes() >= step.fileBytes()) {
      endFile();
    }
  }

  private void endFile() {
    try (ExportFile ending = file) {
      file = null;
      if (ending != null) {
        files.add(new Written.NewFile(ending.finish()));
      }
    }
  }

  @Override
  public void finish() {
    endFile();
    output = Written.toBatch(files);
  }

  @Override
  public @Nullable Batch poll() {
    Batch given = output;
    output = null;
    return given;
  }

  @Override
  public void close() {
    try (ExportFile _ = file) {
      charge.close();
    }
  }
}
