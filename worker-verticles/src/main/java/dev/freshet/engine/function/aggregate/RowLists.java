package dev.freshet.engine.function.aggregate;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Aggregation;
import dev.freshet.engine.function.Groups;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.ArrayVector;
import dev.freshet.storage.vector.Batch;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.StructVector;
import dev.freshet.storage.vector.Vector;
import it.unimi.dsi.fastutil.ints.IntArrayList;
import it.unimi.dsi.fastutil.ints.IntArrays;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/// Threads the rows of a growing batch into a list for each group.
///
/// The lists leave as an ARRAY of STRUCT, the state of every aggregate that must keep its rows.
final class RowLists {
  private final ArrayType type;

  /// For each row, the one before it in its group.
  private final IntArrayList previous = new IntArrayList();

  private int[] lasts = {};
  private int[] lengths = {};

  RowLists(Aggregation call) {
    type = new ArrayType(StructType.anonymous(call.inputTypes()));
  }

  /// Puts the batch's next row at the end of a group's list.
  void append(int group) {
    reserve(group + 1);
    previous.add(lasts[group]);
    lasts[group] = previous.size() - 1;
    lengths[group]++;
  }

  /// The lists of some groups, end to end, given the batch's columns.
  ArrayVector read(int from, int to, List<Vector> columns, Allocator allocator) {
    reserve(to);
    int[] starts = allocator.ints(to - from);
    int[] ends = allocator.ints(to - from);
    int size = 0;
    for (int group = from; group < to; group++) {
      starts[group - from] = size;
      size += lengths[group];
      ends[group - from] = size;
    }
    int[] rows = allocator.ints(size);
    for (int i = 0; i < to - from; i++) {
      int row = lasts[from + i];
      for (int place = ends[i] - 1; place >= starts[i]; place--) {
        rows[place] = row;
        row = previous.getInt(row);
      }
    }
    List<FlatVector> fields = new ArrayList<>(columns.size());
    for (Vector column : columns) {
      fields.add(column.take(rows, size, allocator).flatten(allocator));
    }
    StructVector elements = new StructVector((StructType) type.element(), size, fields, null);
    return new ArrayVector(type, to - from, elements, starts, ends, null);
  }

  /// Adds the rows in `lists` to an accumulator, a batch at a time.
  static void replay(Groups groups, ArrayVector lists, Accumulator target) {
    Scratch scratch = new Scratch();
    int[] ids = new int[Batch.ROWS];
    int[] rows = new int[Batch.ROWS];
    int list = 0;
    int done = 0;
    while (list < groups.rows()) {
      int size = 0;
      while (size < Batch.ROWS && list < groups.rows()) {
        if (done < lists.length(list)) {
          ids[size] = groups.ids()[list];
          rows[size++] = lists.starts()[list] + done++;
        } else {
          list++;
          done = 0;
        }
      }
      StructVector batch = (StructVector) lists.elements().take(rows, size, scratch);
      target.add(new Groups(ids, size, groups.count()), List.copyOf(batch.fields()), scratch);
      scratch.reset();
    }
  }

  /// Adds list `i` to group `i` of an accumulator.
  static void replay(ArrayVector lists, Accumulator target) {
    replay(
        new Groups(Selection.all(lists.size()).rows(), lists.size(), lists.size()), lists, target);
  }

  long retainedBytes() {
    return 4L * previous.elements().length + 8L * lasts.length;
  }

  private void reserve(int groups) {
    if (groups > lasts.length) {
      lasts = IntArrays.grow(lasts, groups);
      lengths = Arrays.copyOf(lengths, lasts.length);
    }
  }
}
