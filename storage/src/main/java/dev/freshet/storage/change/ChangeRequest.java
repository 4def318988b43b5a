package dev.freshet.storage.change;

import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Changes to a dataset's tables, which are applied in order, and all or not at all.
public record ChangeRequest(
    DatasetName dataset, List<TableWrite> changes, @Nullable Advance advance) {
  /// Every checkpoint of the log repeats the positions.
  private static final int MAX_POSITION_LENGTH = 64 << 10;

  public ChangeRequest {
    changes = List.copyOf(changes);
  }

  /// Moves a sender's position with the rows. The request applies only at `from`, and so only once.
  ///
  /// @param epoch from the sender's claim; a later claim fences it off
  /// @param from empty for a position that has never moved
  /// @param holdsTombstones whether the dataset keeps its tombstones past their two days
  public record Advance(String name, long epoch, String from, String to, boolean holdsTombstones) {
    public Advance {
      if (to.equals(from)) {
        throw FreshetException.invalid(
            "A position must move, or a repeated request could not be told from a new one");
      }
      if (to.length() > MAX_POSITION_LENGTH) {
        throw FreshetException.invalid(
            "A position has at most " + MAX_POSITION_LENGTH + " characters");
      }
    }

    /// Whether the position is at its end already. It throws if the sender is fenced off.
    public boolean wasApplied(Dataset dataset) {
      return Senders.claimed(dataset, name, epoch).position().equals(to);
    }
  }

  public long retainedBytes() {
    long bytes = 0;
    for (TableWrite change : changes) {
      if (change instanceof TableWrite.Rows rows) {
        bytes += rows.values().retainedBytes() + rows.marks().batch().retainedBytes();
      }
    }
    return bytes;
  }
}
