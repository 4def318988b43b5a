package dev.freshet.storage.key;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/// The keys that were added lately. Each is numbered as it comes, and forgotten by its number.
public final class RecentKeys implements AutoCloseable {
  private static final Duration MEMORY = Duration.ofMinutes(2);
  private static final long MAX_KEYS = 8 << 20;

  private record Mark(Instant time, long next) {}

  private final Deque<Mark> marks = new ArrayDeque<>();
  private final KeyMap map;
  private long oldest = 1;
  private long next = 1;

  /// A set of keys that are not one long.
  public RecentKeys(Path folder) {
    map = new KeyMap(folder, true, number -> number >= oldest);
  }

  public boolean[] contains(Keys keys) {
    boolean[] found = new boolean[keys.size()];
    for (int row = 0; row < found.length; row++) {
      found[row] = !keys.isNull(row);
    }
    int[] starts = map.find(keys, found).starts();
    for (int row = 0; row < found.length; row++) {
      found[row] = starts[row + 1] > starts[row];
    }
    return found;
  }

  public void add(Keys keys, Instant now) {
    long first = next;
    next += keys.size();
    marks.add(new Mark(now, next));
    forget(now);
    map.expect(next - oldest);
    map.add(keys, first, new long[keys.size()]);
  }

  /// Drops the keys that are too old or too many, and returns whether that leaves none.
  public boolean forget(Instant now) {
    while (!marks.isEmpty()
        && (marks.getFirst().time().plus(MEMORY).isBefore(now) || next - oldest > MAX_KEYS)) {
      oldest = marks.removeFirst().next();
    }
    return marks.isEmpty();
  }

  @Override
  public void close() {
    map.close();
  }
}
