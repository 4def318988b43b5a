package dev.freshet.sql.relation;

import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;

/// Gives a statement's columns their ids, and remembers a name for each to show in EXPLAIN.
public final class ColumnIds {
  private final List<String> names = new ArrayList<>();

  public Column create(String name, Type type) {
    names.add(name);
    return new Column(names.size() - 1, type);
  }

  public String nameOf(Column column) {
    return names.get(column.id());
  }
}
