package dev.freshet.server.history;

import dev.freshet.storage.table.StoredJson;
import java.util.Comparator;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// One version of a job's record, encoded. Of two versions every gateway prefers the same one, so
/// they may arrive in any order, and twice.
record Entry(JobKey key, long createdMillis, State state, long changedMillis, byte[] json) {
  private static final Comparator<Entry> NEWER =
      Comparator.comparingLong(Entry::createdMillis)
          .thenComparing(Entry::state)
          .thenComparingLong(Entry::changedMillis);

  /// In the order of a job's life.
  enum State {
    RUNNING,
    ENDED,
    DELETED
  }

  /// The stored form. A deleted job has no record.
  record Line(JobKey key, long createdMillis, long changedMillis, @Nullable JobRecord record) {
    Entry encode() {
      return entry(StoredJson.write(this));
    }

    Entry entry(byte[] json) {
      State state = record == null ? State.DELETED : stateOf(record);
      return new Entry(key, createdMillis, state, changedMillis, json);
    }

    private static State stateOf(JobRecord record) {
      return record.ending() == null ? State.RUNNING : State.ENDED;
    }
  }

  static Entry of(JobRecord record, long nowMillis) {
    return new Line(record.spec().key(), record.createdMillis(), nowMillis, record).encode();
  }

  static Entry deleting(JobRecord record, long nowMillis) {
    return new Line(record.spec().key(), record.createdMillis(), nowMillis, null).encode();
  }

  /// Reads a line of the object `source`.
  static Entry read(String source, byte[] json) {
    return StoredJson.read(source, json, Line.class).entry(json);
  }

  Optional<JobRecord> record() {
    return Optional.ofNullable(StoredJson.read(key.toString(), json, Line.class).record());
  }

  Entry orNewer(Entry other) {
    return NEWER.compare(other, this) > 0 ? other : this;
  }
}
