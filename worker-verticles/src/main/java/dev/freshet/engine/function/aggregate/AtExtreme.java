package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Groups;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.DoubleVector;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/// HAVING MAX and HAVING MIN: any aggregate, over only the rows whose last input is the greatest or
/// the least of their group. The state is that extreme, and the aggregate's own.
///
/// A group that meets a new extreme moves to a fresh slot of the aggregate, and slots that were
/// left behind are dropped from time to time.
final class AtExtreme implements Accumulator {
  private final Aggregation inner;
  private final Type keyType;
  private final int direction;
  private final Item none;
  private final List<Item> extremes = new ArrayList<>();
  private final IntArrayList slots = new IntArrayList();
  private Accumulator accumulator;
  private int slotCount;
  private long extremeBytes;

  AtExtreme(Aggregation inner, Type keyType, boolean greatest) {
    this.inner = inner;
    this.keyType = keyType;
    this.direction = greatest ? 1 : -1;
    this.none = Item.of(keyType, null);
    this.accumulator = AggregateFunctions.create(inner);
  }

  @Override
  public void add(Groups groups, List<Vector> inputs, Allocator allocator) {
    int[] rows = rowsAtExtreme(groups, inputs.getLast().flatten(allocator));
    if (rows.length > 0) {
      List<Vector> arguments = inputs.subList(0, inputs.size() - 1);
      accumulator.add(
          slotsOf(groups, rows),
          new Batch(groups.rows(), arguments).take(rows, rows.length, allocator).columns(),
          allocator);
    }
    dropLeftSlotsIfMany();
  }

  @Override
  public void merge(Groups groups, Vector state, Allocator allocator) {
    List<FlatVector> parts = ((StructVector) state.flatten(allocator)).fields();
    int[] rows = rowsAtExtreme(groups, parts.get(0));
    if (rows.length > 0) {
      accumulator.merge(
          slotsOf(groups, rows), parts.get(1).take(rows, rows.length, allocator), allocator);
    }
    dropLeftSlotsIfMany();
  }

  /// Moves each group on to its extreme among these keys, and gives the rows that have it.
  private int[] rowsAtExtreme(Groups groups, FlatVector keys) {
    reserve(groups.count());
    Map<Integer, Item> beaten = new HashMap<>();
    for (int row = 0; row < groups.rows(); row++) {
      int group = groups.ids()[row];
      Item key = new Item(keys, row);
      if (!key.isNull() && beats(key, extremes.get(group))) {
        beaten.putIfAbsent(group, extremes.set(group, key));
      }
    }
    beaten.forEach(
        (group, old) -> {
          extremes.set(group, extremes.get(group).kept());
          extremeBytes += extremes.get(group).keptBytes() - old.keptBytes();
          if (!old.isNull()) {
            slots.set((int) group, slotCount++);
          }
        });
    return IntStream.range(0, groups.rows())
        .filter(
            row ->
                !keys.isNull(row)
                    && !isNaN(new Item(keys, row))
                    && new Item(keys, row).equals(extremes.get(groups.ids()[row])))
        .toArray();
  }

  /// As for MAX and MIN themselves, a NaN wins. No row is then equal to it.
  private boolean beats(Item key, Item holder) {
    if (holder.isNull() || isNaN(holder)) {
      return holder.isNull();
    }
    return isNaN(key) || Integer.signum(key.compareTo(holder)) == direction;
  }

  private static boolean isNaN(Item item) {
    return item.vector() instanceof DoubleVector numbers
        && Double.isNaN(numbers.values()[item.row()]);
  }

  private Groups slotsOf(Groups groups, int[] rows) {
    return new Groups(
        Arrays.stream(rows).map(row -> slots.getInt(groups.ids()[row])).toArray(),
        rows.length,
        slotCount);
  }

  private void reserve(int groups) {
    while (extremes.size() < groups) {
      extremes.add(none);
      slots.add(slotCount++);
      extremeBytes += none.keptBytes();
    }
  }

  private void dropLeftSlotsIfMany() {
    if (slotCount > 2 * slots.size() + 16) {
      dropLeftSlots();
    }
  }

  /// Afterwards each group's slot is its own number.
  private void dropLeftSlots() {
    int groups = slots.size();
    if (slotCount > groups) {
      Vector live =
          accumulator
              .state(0, slotCount, Allocator.HEAP)
              .take(slots.toIntArray(), groups, Allocator.HEAP);
      Arrays.setAll(slots.elements(), group -> group);
      slotCount = groups;
      accumulator = AggregateFunctions.create(inner);
      accumulator.merge(new Groups(slots.toIntArray(), groups, groups), live, Allocator.HEAP);
    }
  }

  @Override
  public Vector state(int from, int to, Allocator allocator) {
    reserve(to);
    dropLeftSlots();
    VectorBuilder keys = VectorBuilder.of(keyType);
    extremes.subList(from, to).forEach(extreme -> keys.appendAll(extreme.vector()));
    FlatVector states = accumulator.state(from, to, allocator).flatten(allocator);
    return new StructVector(
        StructType.anonymous(List.of(keyType, states.type())),
        to - from,
        List.of(keys.build(), states),
        null);
  }

  @Override
  public Vector result(int from, int to, Allocator allocator) {
    reserve(to);
    dropLeftSlots();
    return accumulator.result(from, to, allocator);
  }

  @Override
  public long retainedBytes() {
    return accumulator.retainedBytes() + extremeBytes;
  }
}
