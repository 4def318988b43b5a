package dev.freshet.server.statement;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Step;
import dev.freshet.sql.analysis.BoundTransfer;
import dev.freshet.storage.table.DataFile;
import java.util.List;
import java.util.function.Function;

/// Carries out LOAD DATA and EXPORT DATA, as the jobs of those kinds are. Each method blocks, and
/// an interrupt cancels it.
public interface Transfers {
  Effect.Load load(BoundTransfer.Load load, Environment environment);

  /// `run` runs the statement's query into a step, and gives that step's files.
  Effect.Export export(
      BoundTransfer.Export export,
      Environment environment,
      Function<Step.Export, List<DataFile>> run);
}
