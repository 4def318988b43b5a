package dev.freshet.replicate.database;

import dev.freshet.replicate.Choices;
import dev.freshet.replicate.sink.Sql;
import dev.freshet.replicate.sink.TableDesign;
import dev.freshet.replicate.source.SourceColumn;
import dev.freshet.replicate.source.SourceTable;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/// A source's table that the user wants, without its excluded columns.
///
/// @param target its name in the dataset
/// @param keepsHistory whether `--append-only` names it
record Selected(String target, SourceTable source, boolean keepsHistory) {
  static List<Selected> from(List<SourceTable> tables, String defaultSchema, Choices choices) {
    List<Selected> selected = new ArrayList<>();
    for (SourceTable table : tables) {
      String prefix = table.schema().equals(defaultSchema) ? "" : table.schema() + "_";
      String target = Sql.nameFor(prefix + table.name());
      List<String> names = List.of(target, table.qualifiedName());
      if (choices.selects(names)) {
        List<SourceColumn> columns =
            table.columns().stream()
                .filter(column -> !choices.excludes(names, column.name()))
                .toList();
        selected.add(new Selected(target, table.with(columns), choices.isAppendOnly(names)));
      }
    }
    return selected;
  }

  List<String> names() {
    return List.of(target, source.qualifiedName());
  }

  /// Whether its copy has a row for each change, and not for each row.
  boolean isLog() {
    return keepsHistory || source.key().isEmpty();
  }

  List<String> columnNames() {
    return source.columns().stream().map(column -> Sql.nameFor(column.name())).toList();
  }

  TableDesign design() {
    Map<String, String> columns = new LinkedHashMap<>();
    source.columns().forEach(column -> columns.put(Sql.nameFor(column.name()), column.type()));
    List<String> key = isLog() ? List.of() : source.key().stream().map(Sql::nameFor).toList();
    return new TableDesign(columns, key, isLog());
  }
}
