package dev.freshet.server.session;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Conflict;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.TableChange;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/// A multi-statement transaction. It reads every dataset as of its start, and writes one.
///
/// A statement's work is applied at once to a private view, and again at COMMIT, with all the
/// others, to the newest version. It takes no lock: the first to commit wins.
public final class OpenTransaction {
  private static final int MAX_WRITES = 10_000;

  private final Catalog catalog;
  private final String id = UUID.randomUUID().toString();
  private final Instant start;
  private final Map<DatasetName, Optional<Dataset>> views = new HashMap<>();
  private final List<Function<Transaction, ?>> writes = new ArrayList<>();

  /// The dataset that it writes, as it was at the start.
  private @Nullable Dataset snapshot;

  private boolean triedToCommit;

  OpenTransaction(Catalog catalog) {
    this.catalog = catalog;
    this.start = catalog.clock().instant();
  }

  public String id() {
    return id;
  }

  public Instant start() {
    return start;
  }

  Optional<Dataset> read(DatasetName name) {
    requireUsable();
    return views.computeIfAbsent(
        name,
        _ ->
            catalog
                .dataset(name)
                .flatMap(
                    newest ->
                        newest.timeMillis() <= start.toEpochMilli()
                            ? Optional.of(newest)
                            : catalog.dataset(name, start)));
  }

  /// Refuses a write that could not commit with the others.
  public void requireWritable(DatasetName name) {
    if (snapshot != null && !snapshot.name().equals(name)) {
      throw notImplemented(
          "a transaction that writes to two datasets, " + snapshot.name() + " and " + name);
    }
    if (writes.size() == MAX_WRITES) {
      throw FreshetException.resourcesExceeded(
          "a transaction has at most " + MAX_WRITES + " statements that write");
    }
  }

  /// Applies work to the view, and keeps it for the commit.
  public <T> T stage(DatasetName name, Function<Transaction, T> work) {
    Dataset before = read(name).orElseThrow();
    var result = new AtomicReference<T>();
    views.put(
        name, Optional.of(before.preview(transaction -> result.set(work.apply(transaction)))));
    snapshot = requireNonNullElse(snapshot, before);
    writes.add(work);
    return requireNonNull(result.get());
  }

  void commit() {
    requireUsable();
    triedToCommit = true; // After an unknown outcome, a second try could write twice.
    Dataset before = snapshot;
    if (before == null) {
      return;
    }
    Dataset after = requireNonNull(views.get(before.name())).orElseThrow();
    try {
      catalog.update(
          before.name(),
          transaction -> {
            for (Entity.Table table : before.tables()) {
              if (lostRows(table, after.tableWithId(table.id()).orElse(table))) {
                reclaim(transaction, table, before.version());
              }
            }
            for (Function<Transaction, ?> write : writes) {
              var _ = write.apply(transaction);
            }
            return true;
          });
    } catch (Conflict conflict) {
      throw invalidQuery(
          "Transaction is aborted due to concurrent update: " + conflict.getMessage());
    }
  }

  /// Sees to it that the rows which were read are still at the positions that the writes name.
  /// Compaction may have moved them, and is then undone.
  private void reclaim(Transaction transaction, Entity.Table read, long version) {
    Entity.Table now = transaction.table(read.id());
    if (now.files().equals(read.files()) && now.masks().equals(read.masks())) {
      return;
    }
    var conflict = new Conflict("Rows of " + read.name() + " were changed by another write");
    List<DataFile> files = new ArrayList<>(read.files());
    boolean moved = false;
    for (TableChange change :
        catalog
            .changes(read.name().dataset(), version, transaction.base().version())
            .orElseThrow(() -> conflict)) {
      if (change.tableId().equals(read.id())) {
        switch (change) {
          case TableChange.Rows rows when rows.moved() -> moved = true;
          case TableChange.Rows rows when rows.deleted().isEmpty() -> files.addAll(rows.added());
          case TableChange.Altered _ when now.layout().equals(read.layout()) -> {}
          default -> throw conflict;
        }
      }
    }
    if (moved) {
      transaction.truncate(read.id());
      transaction.share(read.id(), read.withFiles(files, read.masks()), version);
    }
  }

  private static boolean lostRows(Entity.Table before, Entity.Table after) {
    Set<DataFile> kept = new HashSet<>(after.files());
    return before.files().stream()
        .anyMatch(
            file -> !kept.contains(file) || !before.deleted(file).equals(after.deleted(file)));
  }

  private void requireUsable() {
    if (triedToCommit) {
      throw invalidQuery("The transaction failed to commit, and can only be rolled back");
    }
  }
}
