package dev.freshet.server.statement;

import static java.util.Objects.requireNonNull;

import dev.freshet.server.session.OpenTransaction;
import dev.freshet.server.session.Session;
import dev.freshet.sql.analysis.CatalogView;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.segment.ExpiredRows;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Metadata;
import java.time.Instant;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;

/// One attempt at a statement: all that it reads from the catalog and commits to it passes here.
final class Workspace {
  private final Catalog catalog;
  private final Segments segments;
  private final Session session;
  private final PinnedCatalog pinned;
  private final boolean dryRun;

  Workspace(
      Catalog catalog, Segments segments, PinnedCatalog pinned, Session session, boolean dryRun) {
    this.dryRun = dryRun;
    this.catalog = catalog;
    this.segments = segments;
    this.session = session;
    this.pinned = pinned;
  }

  boolean isDryRun() {
    return dryRun;
  }

  Segments segments() {
    return segments;
  }

  CatalogView view() {
    return pinned;
  }

  /// A dataset's options, or none if there is no such dataset.
  Metadata metadata(DatasetName dataset) {
    return pinned.pin(dataset).map(Dataset::metadata).orElse(Metadata.NONE);
  }

  /// The version at which the [#view] shows a dataset that exists.
  long versionRead(DatasetName dataset) {
    return pinned.pin(dataset).orElseThrow().version();
  }

  /// The same, for an earlier time.
  long versionRead(DatasetName dataset, Instant time) {
    return pinned.pin(dataset, time).orElseThrow().version();
  }

  /// Whether a commit to the dataset waits for a COMMIT statement.
  boolean isInTransaction(DatasetName dataset) {
    return session.transactionOver(dataset) != null;
  }

  /// The table without its expired partitions.
  Entity.Table visible(Entity.Table table) {
    return ExpiredRows.hide(segments, table, catalog.clock().instant());
  }

  StagedFiles stage() {
    return new StagedFiles(segments.store());
  }

  /// As [Catalog#update]. A dry run does the work, to hear what is refused, and commits nothing. In
  /// a transaction, the work is only staged.
  <T> T commit(DatasetName dataset, Function<Transaction, T> work) {
    OpenTransaction open = session.transactionOver(dataset);
    if (open != null) {
      return open.stage(dataset, work);
    }
    if (!dryRun) {
      return catalog.update(dataset, work);
    }
    var result = new AtomicReference<T>();
    try {
      return catalog.update(
          dataset,
          transaction -> {
            result.set(work.apply(transaction));
            throw new CancellationException();
          });
    } catch (CancellationException _) {
      return requireNonNull(result.get());
    }
  }

  /// The same for work that adds staged files to a table, unless it is skipped.
  Effect commit(DatasetName dataset, StagedFiles staged, Function<Transaction, Effect> work) {
    var effect = new AtomicReference<Effect>();
    staged.commit(
        () -> {
          effect.set(commit(dataset, work));
          return !(effect.get() instanceof Effect.Ddl ddl
              && ddl.operation() == Effect.Operation.SKIP);
        });
    return requireNonNull(effect.get());
  }
}
