package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Groups;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Vector;
import dev.freshet.storage.vector.VectorBuilder;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.Arrays;
import java.util.List;

/// Keeps one of each group's values, of any type. The state is that value.
///
/// Values that win are appended to one vector, which is rebuilt once it is mostly losers.
final class ChosenValue extends ValueAccumulator {
  /// Which value a group keeps.
  enum Choice {
    FIRST,
    LEAST,
    GREATEST
  }

  private static final int NONE = 0;
  private static final int MIN_LOSERS_TO_DROP = 256;

  private final Choice choice;
  private VectorBuilder kept;

  /// Each group's row of `kept`, whose row `NONE` is NULL. While a batch is added, a negative slot
  /// is the complement of a row of that batch.
  private int[] slots = {};

  private int groupsWithValue;

  ChosenValue(Type type, Choice choice) {
    this.choice = choice;
    this.kept = VectorBuilder.of(type);
    kept.appendNull();
  }

  @Override
  void addValues(Groups groups, FlatVector values, Allocator allocator) {
    if (choice == Choice.FIRST && groupsWithValue == groups.count()) {
      return;
    }
    slots = IntArrays.grow(slots, groups.count());
    FlatVector earlier = kept.build();
    int[] ids = groups.ids();
    int[] changed = allocator.ints(groups.rows());
    int changes = 0;
    for (int row = 0; row < groups.rows(); row++) {
      int slot = slots[ids[row]];
      if (slot == NONE
          || beats(values, row, slot < 0 ? values : earlier, slot < 0 ? ~slot : slot)) {
        groupsWithValue += slot == NONE ? 1 : 0;
        if (slot >= 0) {
          changed[changes++] = ids[row];
        }
        slots[ids[row]] = ~row;
      }
    }
    int[] winners = allocator.ints(changes);
    for (int i = 0; i < changes; i++) {
      winners[i] = ~slots[changed[i]];
      slots[changed[i]] = kept.size() + i;
    }
    kept.appendRows(values, winners, changes);
    if (kept.size() - groupsWithValue > Math.max(groups.count(), MIN_LOSERS_TO_DROP)) {
      dropLosers();
    }
  }

  private boolean beats(FlatVector values, int row, FlatVector holder, int holderRow) {
    if (choice == Choice.FIRST) {
      return false;
    }
    int order = values.compareValues(row, holder, holderRow);
    return choice == Choice.LEAST ? order < 0 : order > 0;
  }

  private void dropLosers() {
    int[] live = new int[groupsWithValue + 1];
    int size = NONE + 1;
    for (int group = 0; group < slots.length; group++) {
      if (slots[group] != NONE) {
        live[size] = slots[group];
        slots[group] = size++;
      }
    }
    FlatVector all = kept.build();
    kept = VectorBuilder.of(all.type());
    kept.appendRows(all, live, size);
  }

  @Override
  public void merge(Groups groups, Vector state, Allocator allocator) {
    add(groups, List.of(state), allocator);
  }

  @Override
  public Vector state(int from, int to, Allocator allocator) {
    slots = IntArrays.grow(slots, to);
    return kept.build().take(Arrays.copyOfRange(slots, from, to), to - from, allocator);
  }

  @Override
  public Vector result(int from, int to, Allocator allocator) {
    return state(from, to, allocator);
  }

  @Override
  public long retainedBytes() {
    return 4L * slots.length + kept.build().retainedBytes();
  }
}
