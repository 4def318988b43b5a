package dev.freshet.engine.window;

import dev.freshet.engine.plan.Step;
import dev.freshet.storage.memory.MemoryPool;
import dev.freshet.storage.spill.SpillSpace;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.BatchBuilder;
import dev.freshet.storage.vector.Vector;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// Adds the values of window functions to sorted rows. It holds rows until their partition ends,
/// and then gives them a page at a time.
public final class Windows implements AutoCloseable {
  private final Tape tape;
  private final Boundaries partitions;
  private final Boundaries peers;
  private final List<PageFunction> functions = new ArrayList<>();
  private final MemoryPool.Charge charge;
  private final List<Vector> results = new ArrayList<>();
  private @Nullable BatchBuilder open;
  private @Nullable Page page;
  private long taken;
  private long given;
  private boolean finished;

  public Windows(Step.Window step, int pageRows, MemoryPool memory, SpillSpace spill) {
    List<Integer> keys = new ArrayList<>(step.partition());
    step.order().forEach(key -> keys.add(key.column()));
    tape = new Tape(pageRows, memory, spill);
    partitions = new Boundaries(step.partition(), pageRows);
    peers = new Boundaries(keys, pageRows);
    charge = memory.charge("a window function");
    for (Step.Analytic each : step.functions()) {
      functions.add(
          WindowFunction.create(new Site(each.call(), each.inputs(), step.order(), tape)));
    }
  }

  public void add(Batch batch) {
    for (int from = 0; from < batch.size(); ) {
      if (open == null) {
        open = new BatchBuilder(batch.types());
        open.reserve(Math.min(tape.pageRows(), taken == 0 ? batch.size() : Batch.ROWS));
      }
      int to = Math.min(batch.size(), from + tape.pageRows() - open.size());
      open.appendRows(batch, IntStream.range(from, to).toArray(), to - from);
      from = to;
      if (open.size() == tape.pageRows()) {
        endPage();
      }
    }
  }

  public void finish() {
    endPage();
    finished = true;
  }

  private void endPage() {
    if (open != null) {
      Batch rows = open.build();
      open = null;
      tape.append(rows);
      partitions.append(rows);
      peers.append(rows);
      taken += rows.size();
      account();
    }
  }

  /// The next rows, on loan; an empty batch, to be asked again; or nothing until more are added.
  public @Nullable Batch next() {
    if (page == null) {
      if (given == taken || (!finished && partitions.latestStart() < given + tape.pageRows())) {
        return null;
      }
      Batch rows = tape.page(given / tape.pageRows());
      page =
          new Page(
              given, rows, partitions.next(given, rows.size()), peers.next(given, rows.size()));
      tape.releaseBefore(page.partitions().starts()[0]);
      results.clear();
    }
    while (results.size() < functions.size()) {
      Vector result = functions.get(results.size()).evaluate(page);
      account();
      if (result == null) {
        return Batch.EMPTY;
      }
      results.add(result);
    }
    List<Vector> columns = new ArrayList<>(page.rows().columns());
    columns.addAll(results);
    Batch output = new Batch(page.size(), columns);
    given += output.size();
    page = null;
    return output;
  }

  private void account() {
    long bytes = partitions.retainedBytes() + peers.retainedBytes();
    for (PageFunction function : functions) {
      bytes += function.retainedBytes();
    }
    charge.set(bytes);
  }

  @Override
  public void close() {
    charge.close();
    tape.close();
  }
}
