package dev.freshet.replicate.database;

import static java.util.Objects.requireNonNull;

import dev.freshet.replicate.Choices;
import dev.freshet.replicate.Retries;
import dev.freshet.replicate.sink.Scratch;
import dev.freshet.replicate.sink.Sender;
import dev.freshet.replicate.sink.StreamState;
import dev.freshet.replicate.sink.StreamState.Phase;
import dev.freshet.replicate.sink.StreamState.Progress;
import dev.freshet.replicate.sink.StreamState.Report;
import dev.freshet.replicate.source.ChangeLog;
import dev.freshet.replicate.source.Database;
import dev.freshet.replicate.source.Jdbc;
import dev.freshet.replicate.source.SourceTable;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Replicates a database. Each round starts from what the dataset has committed, so a lost
/// connection, an altered table and a restart on another machine are all handled alike.
public final class DatabaseStream {
  private final Database.Connector connector;
  private final Sender sender;
  private final Choices choices;
  private boolean resyncNoted;
  private boolean replayed;
  private List<String> differing = List.of();

  public DatabaseStream(Database.Connector connector, Sender sender, Choices choices) {
    this.connector = connector;
    this.sender = sender;
    this.choices = choices;
  }

  /// Throws with everything that the source lacks, and changes nothing. Once a stream has started,
  /// a table that lacks something waits for it, and does not stop the others.
  public static void check(
      Database.Connector connector, Optional<StreamState> state, Choices choices, Retries retries) {
    while (true) {
      try {
        check(connector, state.map(StreamState::id).orElse(""), choices, state.isEmpty());
        return;
      } catch (FreshetException failure) {
        retries.pauseAfter(failure);
      }
    }
  }

  private static void check(
      Database.Connector connector, String id, Choices choices, boolean isNew) {
    try (Database database = connector.connect(slot(id))) {
      List<String> faults = new ArrayList<>(database.lacks());
      List<SourceTable> all = database.tables();
      List<Selected> selected = Selected.from(all, database.defaultSchema(), choices);
      faults.addAll(Checks.ofChoices(choices, all, selected));
      for (Selected table : isNew ? selected : List.<Selected>of()) {
        faults.addAll(Checks.ofTable(database, table, selected));
      }
      Checks.requireNone(faults);
    } catch (SQLException e) {
      throw Jdbc.failure(e);
    }
  }

  /// Runs until it fails, or has caught up if that was asked for.
  public void run() {
    sender.keepTrying(
        () -> {
          try (Database database = connect()) {
            return round(database);
          } catch (SQLException e) {
            throw Jdbc.failure(e);
          }
        });
    if (!differing.isEmpty()) {
      throw FreshetException.invalid(
          "Some tables differ from the source. Copy them again with --resync "
              + String.join(",", differing));
    }
  }

  /// Removes the stream from the source and from the dataset. Its tables stay.
  public void remove() {
    sender.keepTrying(
        () -> {
          try (Database database = connect()) {
            String server = sender.state().progress().server();
            if (!server.isEmpty() && !server.equals(database.server())) {
              sender.log(
                  "The stream began on another server. If that still runs, drop "
                      + slot(sender.state().id())
                      + " there");
            }
            database.remove();
            return true;
          } catch (SQLException e) {
            throw Jdbc.failure(e);
          }
        });
    sender.remove();
  }

  private Database connect() throws SQLException {
    return connector.connect(slot(sender.state().id()));
  }

  private static String slot(String id) {
    return "freshet_" + id;
  }

  /// Gives false if the tables changed, and another round must follow.
  private boolean round(Database database) throws SQLException {
    Ledger ledger = new Ledger(sender);
    Watch watch = new Watch(database, sender, ledger, choices);
    List<Selected> tables = watch.followed();
    List<SourceTable> sources = tables.stream().map(Selected::source).toList();
    watch.remark().lines().forEach(sender::log);
    if (sender.state().serial() == 0) {
      sender.report(Report.of(Phase.BACKFILLING, "Starting")); // The slot's name must not be lost.
    }
    noteResync(database, ledger, tables);
    requireLog(database);
    database.publish(sources);
    if (sender.state().progress().position() == 0) {
      Progress start = sender.state().progress().at(database.startLog(), database.server());
      sender.commit(List.of(), start, Report.of(Phase.BACKFILLING, "Starting"));
    }
    Scratch.dropAll(sender);
    sender.countLetters();
    new Reconciler(database, sender, ledger, choices).reconcile(tables);
    if (choices.replay() && !replayed) {
      sender.replay();
      replayed = true;
    }
    Verification verification =
        choices.verify() ? new Verification(database, sender, tables) : null;
    long end =
        verification != null
            ? verification.position()
            : choices.once() ? database.head() : Long.MAX_VALUE;
    try {
      if (!follow(database, ledger, watch, end)) {
        return false;
      }
    } catch (FreshetException failure) {
      if (failure.reason() == Reason.NOT_FOUND) {
        ledger.requireTargets(tables);
      }
      throw failure;
    }
    differing = verification == null ? List.of() : verification.differing();
    return true;
  }

  private boolean follow(Database database, Ledger ledger, Watch watch, long end)
      throws SQLException {
    List<Ledger.Entry> entries =
        watch.followed().stream()
            .map(table -> requireNonNull(ledger.find(table.target())))
            .toList();
    Progress progress = sender.state().progress();
    long oldestCopy = entries.stream().mapToLong(Ledger.Entry::copiedAt).min().orElse(0);
    if (oldestCopy > progress.position()) {
      sender.commit(List.of(), progress.at(oldestCopy, progress.server()), sender.state().report());
    }
    long from = sender.state().progress().position();
    while (true) {
      // Where old rows cannot be read, a table joins the log only at its snapshot.
      long stop = end;
      List<SourceTable> readable = new ArrayList<>();
      for (Ledger.Entry entry : entries) {
        if (database.readsAcrossAlters() || entry.copiedAt() <= from) {
          readable.add(entry.table().source());
        } else {
          stop = Math.min(stop, entry.copiedAt());
        }
      }
      try (ChangeLog log = database.log(from, readable)) {
        if (!new Follower(database, sender, log, entries, watch.remark(), watch).followTo(stop)) {
          return false;
        }
      }
      if (stop == end) {
        return true;
      }
      from = sender.state().progress().position();
    }
  }

  private void noteResync(Database database, Ledger ledger, List<Selected> tables)
      throws SQLException {
    if (resyncNoted) {
      return;
    }
    for (Selected table : tables) {
      if (choices.resyncAll() || table.names().stream().anyMatch(choices.resync()::contains)) {
        ledger.outdate(table);
      }
    }
    if (choices.resyncAll()) {
      Progress none = sender.state().progress().at(0, database.server());
      sender.commit(List.of(), none, Report.of(Phase.BACKFILLING, "Starting"));
    }
    resyncNoted = true;
  }

  private void requireLog(Database database) throws SQLException {
    Progress progress = sender.state().progress();
    if (progress.position() == 0) {
      return;
    }
    Optional<String> loss =
        progress.server().equals(database.server())
            ? database.lossAt(progress.position())
            : Optional.of("This is not the server and database that the stream began on");
    if (loss.isPresent()) {
      throw FreshetException.invalid(
          loss.get()
              + ", so changes may be missing. Run again with --resync-all, which copies every table"
              + " anew while the old copies serve");
    }
  }
}
