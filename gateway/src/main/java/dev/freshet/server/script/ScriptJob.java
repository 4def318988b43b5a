package dev.freshet.server.script;

import dev.freshet.server.mixer.Reporting;
import dev.freshet.server.statement.Execution;
import dev.freshet.storage.vector.Batch;
import java.time.Instant;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// The job that a script runs in, as the interpreter needs it.
public interface ScriptJob {
  /// What system variables tell of the job.
  ///
  /// @param lastChild the id of the last child job that ended, if any has
  record Facts(
      String id,
      String location,
      Instant created,
      String currentChild,
      @Nullable String lastChild,
      long children,
      long bytesProcessed,
      long slotMs) {}

  Facts facts();

  /// Runs a statement whose result is the script's, unless another follows.
  ///
  /// @param isLast whether none can follow and no handler is waiting, so that its rows need not be
  ///   computed until the client takes them
  Execution run(Place place, boolean isLast, Function<Reporting, Execution> statement);

  /// Runs a query to its end, for the script's own use.
  void drain(Execution query, Consumer<Batch> rows);
}
