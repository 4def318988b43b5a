package dev.freshet.server.information;

import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.analysis.SystemTable;
import dev.freshet.sql.relation.Lists;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.Type;
import java.util.AbstractList;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One system view: where its rows come from, and each column as a function of a row.
record View<T>(Level level, Function<Subject, Stream<T>> source, List<Column<T>> columns) {
  /// What a view describes, which decides how its name may be qualified.
  enum Level {
    /// One dataset, or with a region all of a project's.
    DATASET,
    /// A project, which may be named without a region.
    PROJECT,
    /// A project, which may be named only before a region.
    REGION
  }

  /// `value` gives it boxed as [Type] describes.
  record Column<T>(String name, Type type, Function<T, @Nullable Object> value) {}

  static <T> View<T> of(Level level, Function<Subject, Stream<T>> source) {
    return new View<>(level, source, List.of());
  }

  /// A view that starts with the three columns that name a table.
  static <T> View<T> ofTables(Function<Subject, Stream<T>> source, Function<T, TableName> table) {
    return of(Level.DATASET, source).tableName(table);
  }

  static String yesOrNo(boolean truth) {
    return truth ? "YES" : "NO";
  }

  View<T> tableName(Function<T, TableName> table) {
    return column("table_catalog", STRING, row -> table.apply(row).dataset().project())
        .column("table_schema", STRING, row -> table.apply(row).dataset().dataset())
        .column("table_name", STRING, row -> table.apply(row).table());
  }

  View<T> column(String name, Type type, Function<T, @Nullable Object> value) {
    return new View<>(
        level, source, Lists.concat(columns, List.of(new Column<>(name, type, value))));
  }

  View<T> constant(String name, String text) {
    return column(name, STRING, _ -> text);
  }

  /// Columns for what Freshet does not have, which are always NULL.
  View<T> absent(Type type, String... names) {
    View<T> view = this;
    for (String name : names) {
      view = view.column(name, type, _ -> null);
    }
    return view;
  }

  SystemTable read(Subject subject) {
    return new SystemTable(
        Lists.map(columns, column -> Field.of(column.name(), column.type())),
        source.apply(subject).map(this::literals).toList());
  }

  /// Planning drops the columns that a query does not name, and their values are never computed.
  private List<Expr> literals(T row) {
    return new AbstractList<>() {
      @Override
      public Expr get(int index) {
        Column<T> column = columns.get(index);
        return new Expr.Literal(column.value().apply(row), column.type());
      }

      @Override
      public int size() {
        return columns.size();
      }
    };
  }
}
