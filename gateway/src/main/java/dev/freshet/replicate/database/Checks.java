package dev.freshet.replicate.database;

import dev.freshet.replicate.Choices;
import dev.freshet.replicate.sink.Origin;
import dev.freshet.replicate.sink.Sql;
import dev.freshet.replicate.source.Database;
import dev.freshet.replicate.source.SourceColumn;
import dev.freshet.replicate.source.SourceTable;
import dev.freshet.storage.error.FreshetException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/// Says everything that stands in a stream's way, before anything is changed.
final class Checks {
  private static final Pattern NO_KEY = Pattern.compile("FLOAT64|JSON|INTERVAL|ARRAY.*");

  private Checks() {}

  /// The faults of flags that name nothing.
  static List<String> ofChoices(Choices choices, List<SourceTable> all, List<Selected> selected) {
    List<String> faults = new ArrayList<>();
    List<String> names = selected.stream().flatMap(table -> table.names().stream()).toList();
    choices.tables().stream()
        .filter(pattern -> !Choices.matches(pattern, names))
        .forEach(
            pattern ->
                faults.add("--tables " + pattern + " matches no table that can be replicated"));
    Stream.of(choices.appendOnly(), choices.resync(), choices.partitionBy().keySet())
        .flatMap(Collection::stream)
        .filter(name -> !names.contains(name))
        .forEach(name -> faults.add(name + " is not among the replicated tables"));
    Set<String> unmatched = new LinkedHashSet<>(choices.excludedColumns());
    for (Selected table : selected) {
      all.stream()
          .filter(whole -> whole.qualifiedName().equals(table.source().qualifiedName()))
          .flatMap(whole -> whole.columns().stream())
          .forEach(
              column ->
                  table.names().forEach(name -> unmatched.remove(name + "." + column.name())));
    }
    unmatched.forEach(
        name -> faults.add("--exclude-columns " + name + " is no TABLE.COLUMN that is replicated"));
    return faults;
  }

  static List<String> ofTable(Database database, Selected table, List<Selected> all)
      throws SQLException {
    SourceTable source = table.source();
    String name = source.qualifiedName();
    List<String> faults = new ArrayList<>(database.lacks(source, table.isLog()));
    if (all.stream().filter(other -> other.target().equals(table.target())).count() > 1) {
      faults.add(
          "%s and another table would both be %s. Choose one with --tables"
              .formatted(name, table.target()));
    }
    if (source.columns().isEmpty()) {
      faults.add(name + " has no columns to copy. Leave it out with --tables");
    }
    Set<String> taken = new HashSet<>(table.isLog() ? Set.of(Origin.COLUMN) : Set.of());
    for (SourceColumn column : source.columns()) {
      String remedy = ". Leave it out with --exclude-columns " + name + "." + column.name();
      if (!taken.add(Sql.nameFor(column.name()).toLowerCase(Locale.ROOT))) {
        faults.add(
            "In the copy of %s, %s would have another column's name".formatted(name, column.name())
                + remedy);
      }
      if (!table.isLog()
          && source.key().contains(column.name())
          && NO_KEY.matcher(column.type()).matches()) {
        faults.add(
            "A key cannot be of type %s. Use --append-only %s".formatted(column.type(), name));
      }
      if (column.type().equals(SourceColumn.UNSUPPORTED)) {
        faults.add("The type %s is not implemented".formatted(column.sourceType()) + remedy);
      }
    }
    for (String key : source.key()) {
      if (source.columns().stream().noneMatch(column -> column.name().equals(key))) {
        faults.add(
            "%s is part of the key of %s, so it cannot be excluded or generated"
                .formatted(key, name));
      }
    }
    return faults;
  }

  static void requireNone(List<String> faults) {
    if (!faults.isEmpty()) {
      throw FreshetException.invalid(
          "The source cannot be replicated yet:\n- " + String.join("\n- ", faults));
    }
  }
}
