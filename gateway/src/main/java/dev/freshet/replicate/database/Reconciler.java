package dev.freshet.replicate.database;

import static java.util.Objects.requireNonNull;

import dev.freshet.replicate.Choices;
import dev.freshet.replicate.sink.Change;
import dev.freshet.replicate.sink.Scratch;
import dev.freshet.replicate.sink.Sender;
import dev.freshet.replicate.sink.Sql;
import dev.freshet.replicate.sink.StreamState.Phase;
import dev.freshet.replicate.sink.StreamState.Report;
import dev.freshet.replicate.sink.TargetTable;
import dev.freshet.replicate.sink.Warehouse;
import dev.freshet.replicate.source.Database;
import dev.freshet.replicate.source.Snapshot;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Brings the dataset's tables into line with the source's, while the log is not being read.
///
/// The log says nothing of the values that an ALTER gives old rows. So a table that changed in any
/// way that could do so is copied again, aside, and then takes the old copy's place.
record Reconciler(Database database, Sender sender, Ledger ledger, Choices choices) {
  void reconcile(List<Selected> tables) throws SQLException {
    ledger.requireTargets(tables);
    for (Ledger.Entry entry : ledger.entries()) {
      Selected old = entry.table();
      if (entry.copied()
          && tables.stream().noneMatch(table -> table.target().equals(old.target()))) {
        sender.log(old.target() + " is no longer replicated. Its copy stays as it is");
        ledger.put(new Ledger.Entry(old, 0, old.keepsHistory() ? entry.copiedAt() : 0));
      }
    }
    List<Selected> outdated = new ArrayList<>();
    for (Selected table : tables) {
      if (!follows(table)) {
        outdated.add(table);
      }
    }
    if (!outdated.isEmpty()) {
      copy(outdated);
    }
  }

  /// Fits a table's copy in place if it can go on following the log, and says whether it can.
  private boolean follows(Selected table) {
    String name = table.target();
    Ledger.Entry entry = ledger.find(name);
    Optional<TargetTable> found = sender.warehouse().table(name);
    if (entry == null || !entry.copied()) {
      boolean isOurs = entry != null && entry.copiedAt() == 0;
      if (!isOurs && found.isPresent() && found.get().rows() > 0) {
        throw FreshetException.invalid(
            "The table %s has rows that this stream cannot account for. Run again with --resync %s to replace them"
                .formatted(name, name));
      }
      return false;
    }
    Selected before = entry.table();
    if (before.keepsHistory() != table.keepsHistory()) {
      throw FreshetException.invalid(
          "%s was copied %s --append-only. Keep to that, or add --resync %s to start it anew"
              .formatted(name, before.keepsHistory() ? "with" : "without", name));
    }
    TargetTable target = found.orElseGet(() -> sender.warehouse().existingTable(name));
    boolean continues =
        table.source().continues(before.source())
            && target.hasKey(table.design().key())
            && before.columnNames().stream()
                .allMatch(
                    column ->
                        target.column(column) != null || !table.columnNames().contains(column));
    if (!continues && !table.keepsHistory()) {
      sender.log(name + " has changed in a way that the log does not carry, so it is copied again");
      return false;
    }
    if (!continues && !database.readsAcrossAlters()) {
      throw FreshetException.notImplemented(
          "Following an --append-only table of MySQL or MariaDB, here %s, across an ALTER. Save its copy, and run again with --resync %s"
              .formatted(name, name));
    }
    if (!continues) {
      sender.log(
          name + " has changed at the source. Its earlier changes stay as they were recorded");
    }
    table.design().fit(sender.warehouse(), target, before.design().columns());
    ledger.put(new Ledger.Entry(table, entry.created(), entry.copiedAt()));
    return true;
  }

  private void copy(List<Selected> tables) throws SQLException {
    sender.report(Report.of(Phase.BACKFILLING, "Waiting for a snapshot of the source"));
    Warehouse warehouse = sender.warehouse();
    for (Selected table : tables) {
      // Before any rows move, so that a mistake in a flag shows at once.
      if (warehouse.table(table.target()).isEmpty()) {
        table.design().create(warehouse, table.target(), choices.partitioningOf(table.names()));
      }
    }
    try (Snapshot snapshot = database.snapshot(tables.stream().map(Selected::source).toList())) {
      Backfill backfill = new Backfill(database, snapshot, sender);
      for (Selected table : tables) {
        database.cautions(table.source()).forEach(sender::log);
        ledger.outdate(table);
        sender.discardLetters(table.target());
        fill(table, backfill);
        long created = warehouse.existingTable(table.target()).created();
        ledger.put(new Ledger.Entry(table, created, snapshot.position()));
      }
    }
  }

  private void fill(Selected table, Backfill backfill) throws SQLException {
    Warehouse warehouse = sender.warehouse();
    String name = table.target();
    boolean serves = warehouse.existingTable(name).rows() > 0;
    String filled = serves ? Scratch.createLike(sender, name) : name;
    Map<String, String> before = requireNonNull(ledger.find(name)).table().design().columns();
    try {
      table.design().fit(warehouse, warehouse.existingTable(filled), before);
    } catch (FreshetException failure) {
      if (failure.reason() == Reason.BACKEND_ERROR) {
        throw failure;
      }
      throw FreshetException.invalid(
          "%s cannot be altered to fit its source: %s. Drop it, and run again"
              .formatted(name, failure.getMessage()));
    }
    TargetTable target = warehouse.existingTable(filled);
    // An empty table may still have tombstones.
    sender.commit(
        List.of(Change.truncate(target)), sender.state().progress(), sender.state().report());
    backfill.copy(table, target);
    if (serves) {
      warehouse.query(
          "CREATE OR REPLACE TABLE %s COPY %s; DROP TABLE %2$s"
              .formatted(Sql.name(name), Sql.name(filled)));
    }
  }
}
