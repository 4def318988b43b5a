package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Groups;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/// An accumulator for the rarer aggregates, which keeps an object for each group and takes a row at
/// a time.
final class Summaries implements Accumulator {
  private final Type stateType;
  private final Type resultType;
  private final Supplier<Summary> empty;
  private final List<Summary> groups = new ArrayList<>();
  private long bytes;

  /// One group's state.
  interface Summary {
    /// The inputs are on loan.
    void add(List<FlatVector> inputs, int row);

    /// Adds another's [#state], unless that was NULL.
    void merge(Object state);

    /// Boxed. It may be NULL if there have been no rows.
    @Nullable Object state();

    @Nullable Object result();

    long retainedBytes();
  }

  Summaries(Type stateType, Type resultType, Supplier<Summary> empty) {
    this.stateType = stateType;
    this.resultType = resultType;
    this.empty = empty;
  }

  @Override
  public void add(Groups ids, List<Vector> inputs, Allocator allocator) {
    List<FlatVector> flat = Vector.flatten(inputs, allocator);
    for (int row = 0; row < ids.rows(); row++) {
      Summary summary = group(ids.ids()[row]);
      bytes -= summary.retainedBytes();
      summary.add(flat, row);
      bytes += summary.retainedBytes();
    }
  }

  @Override
  public void merge(Groups ids, Vector states, Allocator allocator) {
    for (int row = 0; row < ids.rows(); row++) {
      Object state = states.get(row);
      if (state != null) {
        Summary summary = group(ids.ids()[row]);
        bytes -= summary.retainedBytes();
        summary.merge(state);
        bytes += summary.retainedBytes();
      }
    }
  }

  @Override
  public Vector state(int from, int to, Allocator allocator) {
    VectorBuilder states = VectorBuilder.of(stateType);
    IntStream.range(from, to).forEach(id -> states.append(group(id).state()));
    return states.build();
  }

  @Override
  public Vector result(int from, int to, Allocator allocator) {
    VectorBuilder results = VectorBuilder.of(resultType);
    IntStream.range(from, to).forEach(id -> results.append(group(id).result()));
    return results.build();
  }

  @Override
  public long retainedBytes() {
    return bytes;
  }

  private Summary group(int id) {
    while (groups.size() <= id) {
      groups.add(empty.get());
      bytes += groups.getLast().retainedBytes();
    }
    return groups.get(id);
  }
}
