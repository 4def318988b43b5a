package dev.freshet.server.statement;

import dev.freshet.sql.analysis.BoundTransfer;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.storage.blob.BlobStore;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import org.jspecify.annotations.Nullable;

/// Runs one LOAD DATA or EXPORT DATA, under its script's cancellation.
final class TransferRun {
  private final Transfers transfers;
  private final Queries queries;

  /// It is never closed: an export's files are the exporter's to delete.
  private final StagedFiles exported;

  private @Nullable PlannedQuery plan;

  TransferRun(Transfers transfers, Queries queries, BlobStore store) {
    this.transfers = transfers;
    this.queries = queries;
    exported = new StagedFiles(store);
  }

  Execution run(BoundTransfer transfer) {
    try {
      Effect effect = queries.context().cancellation().interrupting(() -> effectOf(transfer));
      return Execution.committed(transfer, effect, plan, exported.stages());
    } catch (InterruptedException _) {
      Thread.currentThread().interrupt();
      throw new FreshetException(Reason.STOPPED, "The statement was interrupted");
    }
  }

  private Effect effectOf(BoundTransfer transfer) {
    return switch (transfer) {
      case BoundTransfer.Load load -> transfers.load(load, queries.environment());
      case BoundTransfer.Export export ->
          transfers.export(
              export,
              queries.environment(),
              step -> {
                plan = queries.write(export.query(), step, exported);
                return exported.files();
              });
    };
  }
}
