package dev.freshet.sql.relation;

import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;

/// Gives a statement's columns their ids, and remembers a name for each to show in EXPLAIN.
public final class ColumnIds {
  private final List<String> names = new ArrayList<>();
  private int shares;

  public Column create(String name, Type type) {
    names.add(name);
    return new Column(names.size() - 1, type);
  }

  /// A new column with the same name and type.
  public Column copy(Column column) {
    return create(nameOf(column), column.type());
  }

  /// An id for a [Relation.Share].
  public int createShare() {
    return shares++;
  }

  public String nameOf(Column column) {
    return nameOf(column.id());
  }

  public String nameOf(int id) {
    return names.get(id);
  }
}
