package dev.freshet.storage.change;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.util.List;

/// What became of a [ChangeRequest].
public sealed interface Outcome {
  /// It is durable, and every query from now on sees it.
  ///
  /// @param repeated whether its position showed that it had been applied before
  record Committed(boolean repeated) implements Outcome {}

  /// Nothing was applied, because of these rows.
  record Refused(List<BadRow> rows) implements Outcome {}

  /// Nothing was applied: a table no longer has the layout that its rows were made for.
  record LayoutChanged() implements Outcome {}

  /// Nothing was applied: the sender's position is at `value`, not where the request starts.
  record OutOfStep(String value) implements Outcome {}

  /// Nothing was applied, unless the message says that it may have been.
  record Failed(Reason reason, String message) implements Outcome {
    public static Failed of(FreshetException failure) {
      return new Failed(failure.reason(), failure.getMessage());
    }

    public FreshetException exception() {
      return new FreshetException(reason, message);
    }
  }
}
