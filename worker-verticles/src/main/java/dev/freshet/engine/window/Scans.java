package dev.freshet.engine.window;

import dev.freshet.engine.function.Accumulator;
import dev.freshet.engine.function.Groups;
import dev.freshet.storage.vector.Allocator;
import dev.freshet.storage.vector.FlatVector;
import dev.freshet.storage.vector.Scratch;
import dev.freshet.storage.vector.Selection;
import dev.freshet.storage.vector.VectorBuilder;
import java.util.Arrays;

/// Running merges of aggregate states.
///
/// An accumulator works on many groups at once and cannot run along one. So each run is cut into
/// chunks, a group each, which all take a step together. A chunk starts from the merge of those
/// before it, which is the same problem on the chunks' totals.
final class Scans {
  private static final int CHUNK = 32;

  private final Site site;
  private final Scratch scratch = new Scratch();
  private final Scratch stepScratch = new Scratch();

  /// Runs of states, laid end to end, and the groups that want the merge up to some place in one.
  static final class Request {
    private final int[] states;
    private final int[] runEnds;
    private final int[] groups;
    private final int[] places;
    private int size;
    private int runs;
    private int wanted;

    Request(int mostStates, int mostGroups, Allocator allocator) {
      states = allocator.ints(mostStates);
      runEnds = allocator.ints(mostStates);
      groups = allocator.ints(mostGroups);
      places = allocator.ints(mostGroups);
    }

    /// Returns the place of the run's first state.
    int addRun(int first, int length, int direction) {
      for (int i = 0; i < length; i++) {
        states[size++] = first + i * direction;
      }
      if (length > 0) {
        runEnds[runs++] = size;
      }
      return size - length;
    }

    void want(int group, int place) {
      groups[wanted] = group;
      places[wanted++] = place;
    }
  }

  /// Chunks in their order, and the group of each. The longest have the first groups, so that those
  /// with a state at step `s` are the first `longerThan[s]`.
  private record Chunks(int count, int[] starts, int[] groups, int[] longerThan) {}

  Scans(Site site) {
    this.site = site;
  }

  void mergeInto(Accumulator target, int groupCount, FlatVector states, Request request) {
    scratch.reset();
    serve(target, groupCount, states, request);
  }

  private void serve(Accumulator target, int groupCount, FlatVector states, Request request) {
    if (request.wanted == 0) {
      return;
    }
    Chunks chunks = chunks(request);
    Accumulator running = site.newAccumulator();
    if (chunks.count() > request.runs) {
      carry(running, states, request, chunks);
    }
    int[] startOfGroup = scratch.ints(chunks.count());
    for (int chunk = 0; chunk < chunks.count(); chunk++) {
      startOfGroup[chunks.groups()[chunk]] = chunks.starts()[chunk];
    }
    VectorBuilder merged = VectorBuilder.of(states.type());
    merged.reserve(request.size);
    int[] rowOfPlace = scratch.ints(request.size);
    int[] rows = scratch.ints(Math.max(chunks.count(), request.wanted));
    for (int step = 0; chunks.longerThan()[step] > 0; step++) {
      int live = chunks.longerThan()[step];
      for (int group = 0; group < live; group++) {
        rows[group] = request.states[startOfGroup[group] + step];
        rowOfPlace[startOfGroup[group] + step] = merged.size() + group;
      }
      merge(running, new Groups(Selection.all(live).rows(), live, chunks.count()), states, rows);
      merged.appendAll(running.state(0, live, stepScratch));
    }
    for (int i = 0; i < request.wanted; i++) {
      rows[i] = rowOfPlace[request.places[i]];
    }
    merge(target, new Groups(request.groups, request.wanted, groupCount), merged.build(), rows);
  }

  private Chunks chunks(Request request) {
    int[] starts = scratch.ints(request.size + 1);
    int count = 0;
    for (int run = 0, place = 0; run < request.runs; place = request.runEnds[run++]) {
      for (; place < request.runEnds[run]; place += CHUNK) {
        starts[count++] = place;
      }
    }
    starts[count] = request.size;
    int[] longerThan = new int[CHUNK + 1];
    for (int chunk = 0; chunk < count; chunk++) {
      longerThan[starts[chunk + 1] - starts[chunk] - 1]++;
    }
    for (int length = CHUNK - 1; length >= 0; length--) {
      longerThan[length] += longerThan[length + 1];
    }
    int[] nextGroup = longerThan.clone();
    int[] groups = scratch.ints(count);
    for (int chunk = 0; chunk < count; chunk++) {
      groups[chunk] = nextGroup[starts[chunk + 1] - starts[chunk]]++;
    }
    return new Chunks(count, starts, groups, longerThan);
  }

  /// Gives each chunk's group the chunks before it in its run.
  private void carry(Accumulator running, FlatVector states, Request request, Chunks chunks) {
    int[] owners = scratch.ints(request.size);
    Request earlier = new Request(chunks.count(), chunks.count(), scratch);
    for (int run = 0, chunk = 0; run < request.runs; run++) {
      int first = chunk;
      for (; chunks.starts()[chunk] < request.runEnds[run]; chunk++) {
        Arrays.fill(owners, chunks.starts()[chunk], chunks.starts()[chunk + 1], chunk);
      }
      int place = earlier.addRun(first, chunk - first - 1, 1);
      for (int later = first + 1; later < chunk; later++) {
        earlier.want(chunks.groups()[later], place++);
      }
    }
    Accumulator totals = site.newAccumulator();
    merge(totals, new Groups(owners, request.size, chunks.count()), states, request.states);
    serve(
        running,
        chunks.count(),
        totals.state(0, chunks.count(), scratch).flatten(scratch),
        earlier);
  }

  private void merge(Accumulator target, Groups groups, FlatVector states, int[] rows) {
    stepScratch.reset();
    target.merge(groups, states.take(rows, groups.rows(), stepScratch), stepScratch);
  }
}
