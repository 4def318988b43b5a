package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.SqlQuery.NamedQuery;
import dev.freshet.storage.type.StructType;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// The names visible at one place in a query. Names here hide those of `parent`, and a table's
/// alias hides a column. Case is ignored.
///
/// @param columns in the order of `*`, and with the pseudo-columns that it leaves out
record Scope(
    @Nullable Scope parent, List<Named> columns, List<Range> ranges, @Nullable WithQuery with) {
  static final Scope EMPTY = new Scope(null, List.of(), List.of(), null);

  sealed interface Target {}

  /// A column, or a field of a value table's rows. An anonymous one has the empty name.
  ///
  /// @param pseudo whether `*` and the row as a whole leave it out
  record Named(String name, Expr value, boolean pseudo) implements Target {
    Named(String name, Expr value) {
      this(name, value, false);
    }

    static Named pseudo(String name, Expr value) {
      return new Named(name, value, true);
    }

    /// What `*` stands for among these.
    static List<Named> shown(List<Named> columns) {
      return columns.stream().filter(column -> !column.pseudo()).toList();
    }

    static List<Named> fieldsOf(Expr struct) {
      List<StructType.Field> fields = ((StructType) struct.type()).fields();
      return IntStream.range(0, fields.size())
          .mapToObj(i -> new Named(fields.get(i).name(), Exprs.field(struct, i)))
          .toList();
    }
  }

  /// The alias of a FROM item. For a value table, such as an UNNEST, `value` is the row itself.
  record Range(Identifier alias, List<Named> columns, @Nullable Expr value) implements Target {
    Expr row() {
      if (value != null) {
        return value;
      }
      List<Named> shown = Named.shown(columns);
      List<StructType.Field> fields =
          shown.stream().map(c -> new StructType.Field(c.name(), c.value().type())).toList();
      return Exprs.construct(new StructType(fields), shown.stream().map(Named::value).toList());
    }
  }

  /// A WITH query, which is bound at each use, in the scope where it was defined.
  static final class WithQuery {
    private final NamedQuery definition;
    private Scope scope;
    private boolean recursive;
    private boolean used;

    /// The use that is being bound, if the query is recursive.
    private @Nullable RecursionBinder open;

    WithQuery(NamedQuery definition, Scope scope) {
      this.definition = definition;
      this.scope = scope;
    }

    /// Lets it see every query of its WITH clause, itself included.
    void makeRecursive(Scope withAll) {
      scope = withAll;
      recursive = true;
    }

    BoundQuery expand(Analysis analysis) {
      used = true;
      if (!recursive) {
        return analysis.expand(definition.query(), scope);
      }
      if (open != null) {
        return open.reference();
      }
      open = new RecursionBinder(analysis, definition);
      BoundQuery bound = open.bind(scope);
      open = null;
      return bound;
    }

    /// Raises the errors of a query that nothing used.
    void check(Analysis analysis) {
      if (!used) {
        expand(analysis);
      }
    }
  }

  Scope inner(List<Named> innerColumns, List<Range> innerRanges) {
    return new Scope(this, innerColumns, innerRanges, null);
  }

  /// An inner scope for a table's columns.
  Scope table(List<Named> tableColumns, @Nullable Identifier alias) {
    return inner(
        tableColumns, alias == null ? List.of() : List.of(new Range(alias, tableColumns, null)));
  }

  /// An inner scope for a value table, whose columns are the value's fields or else the value.
  Scope valueTable(Expr value, @Nullable Identifier alias) {
    List<Named> parts =
        value.type() instanceof StructType
            ? Named.fieldsOf(value)
            : List.of(new Named(alias == null ? "" : alias.text(), value));
    return inner(parts, alias == null ? List.of() : List.of(new Range(alias, parts, value)));
  }

  Scope defining(WithQuery query) {
    return new Scope(this, List.of(), List.of(), query);
  }

  Optional<WithQuery> findWith(String name) {
    return outwards()
        .map(Scope::with)
        .filter(query -> query != null && query.definition.name().is(name))
        .findFirst();
  }

  Optional<Target> find(String name) {
    for (Scope scope = this; scope != null; scope = scope.parent) {
      Optional<Target> found = scope.findHere(name);
      if (found.isPresent()) {
        return found;
      }
    }
    return Optional.empty();
  }

  Optional<Target> findHere(String name) {
    for (Range range : ranges) {
      if (range.alias().is(name)) {
        return Optional.of(range);
      }
    }
    return column(columns, name).map(Target.class::cast);
  }

  static Optional<Named> column(List<Named> columns, String name) {
    Named found = null;
    for (Named column : columns) {
      if (column.name().equalsIgnoreCase(name)) {
        if (found != null && !found.value().equals(column.value())) {
          throw invalidQuery("Column name " + name + " is ambiguous");
        }
        found = column;
      }
    }
    return Optional.ofNullable(found);
  }

  /// Every visible name, to suggest one from.
  Stream<String> names() {
    return outwards()
        .flatMap(
            scope ->
                Stream.concat(
                    scope.columns.stream().map(Named::name),
                    scope.ranges.stream().map(range -> range.alias().text())));
  }

  private Stream<Scope> outwards() {
    return Stream.iterate(this, Objects::nonNull, Scope::parent);
  }
}
