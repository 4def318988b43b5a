package dev.freshet.replicate.database;

import static java.util.stream.Collectors.joining;

import dev.freshet.replicate.Choices;
import dev.freshet.replicate.sink.Sender;
import dev.freshet.replicate.source.Database;
import dev.freshet.replicate.source.LogEvent;
import dev.freshet.replicate.source.SourceColumn;
import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// The tables that a stream follows, and a lookout for changes to them.
final class Watch implements Follower.Inspector {
  private static final Duration BETWEEN_COUNTS = Duration.ofMinutes(1);

  private final Database database;
  private final Sender sender;
  private final Ledger ledger;
  private final Choices choices;
  private final List<Selected> wanted;
  private final List<Selected> followed = new ArrayList<>();
  private final Map<Selected, List<String>> waiting = new LinkedHashMap<>();
  private Instant nextCount = Instant.now().plus(BETWEEN_COUNTS);

  /// A table that is not yet copied, and cannot be, waits for its remedy while the others go on.
  Watch(Database database, Sender sender, Ledger ledger, Choices choices) throws SQLException {
    this.database = database;
    this.sender = sender;
    this.ledger = ledger;
    this.choices = choices;
    wanted = look();
    List<String> faults = new ArrayList<>();
    for (Selected table : wanted) {
      List<String> lacks = Checks.ofTable(database, table, wanted);
      Ledger.Entry entry = ledger.find(table.target());
      if (lacks.isEmpty()) {
        followed.add(table);
      } else if (entry == null || !entry.copied()) {
        waiting.put(table, lacks);
      } else {
        faults.addAll(lacks);
      }
    }
    Checks.requireNone(faults);
  }

  List<Selected> followed() {
    return followed;
  }

  /// Why some tables are not replicated, or nothing.
  String remark() {
    return waiting.values().stream()
        .flatMap(List::stream)
        .map(lack -> "Not replicated: " + lack)
        .collect(joining("\n"));
  }

  @Override
  public boolean unchanged() throws SQLException {
    ledger.requireTargets(followed);
    if (sender.state().deadLetters() > 0 && Instant.now().isAfter(nextCount)) {
      nextCount = Instant.now().plus(BETWEEN_COUNTS);
      sender.countLetters();
    }
    for (Selected table : waiting.keySet()) {
      if (Checks.ofTable(database, table, wanted).isEmpty()) {
        return false;
      }
    }
    return look().equals(wanted);
  }

  @Override
  public boolean accepts(Replica replica, LogEvent.Shape shape) throws SQLException {
    Selected table = replica.table();
    List<String> logged =
        shape.columns().stream().filter(it -> !choices.excludes(table.names(), it)).toList();
    List<String> known = table.source().columns().stream().map(SourceColumn::name).toList();
    if (logged.equals(known)) {
      return true;
    }
    if (!unchanged()) {
      return false;
    }
    // Rows from before a column was added, or dropped, are fine. With both, a name may have moved.
    if (!table.keepsHistory()
        && !logged.containsAll(known)
        && (!known.containsAll(logged) || replica.missesOldColumn())) {
      sender.log(table.target() + " had other columns for a time, so it is copied again");
      ledger.outdate(table);
      return false;
    }
    return true;
  }

  private List<Selected> look() throws SQLException {
    return Selected.from(database.tables(), database.defaultSchema(), choices);
  }
}
