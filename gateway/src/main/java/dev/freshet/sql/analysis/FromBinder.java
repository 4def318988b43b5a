package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.type.ScalarType.INT64;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.FromItem;
import dev.freshet.sql.syntax.FromItem.JoinItem;
import dev.freshet.sql.syntax.FromItem.PathItem;
import dev.freshet.sql.syntax.FromItem.SubqueryItem;
import dev.freshet.sql.syntax.FromItem.UnnestItem;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Path;
import dev.freshet.sql.syntax.Reshape;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.Dot;
import dev.freshet.sql.syntax.SqlExpression.Name;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Binds the items of a FROM clause: tables, views, WITH queries, subqueries and arrays.
record FromBinder(Analysis analysis, Deferred deferred, Scope outer) {
  /// Rows, and the names that they bring. The scope's parent is the enclosing query's.
  record Source(RelationBuilder rows, Scope scope) {}

  /// An array to read as a table, not yet attached to any rows.
  record Elements(Expr array, Column element, Column offset, Scope scope) {}

  Source bind(@Nullable FromItem item) {
    if (item == null) {
      return new Source(RelationBuilder.oneRow(analysis, deferred), outer.table(List.of(), null));
    }
    try {
      UnnestItem unnest = asUnnest(item, outer);
      return switch (unnest == null ? item : unnest) {
        case UnnestItem array -> alone(elements(array, outer));
        case PathItem path -> path(path);
        case SubqueryItem subquery ->
            source(analysis.query(subquery.query(), outer), subquery.alias());
        case FromItem.FunctionItem call ->
            source(RoutineCalls.table(analysis, call, outer), call.alias());
        case JoinItem join -> new JoinBinder(this, join).bind();
        case FromItem.ReshapedItem it -> reshape(bind(it.input()), it.reshape(), it.alias());
        case FromItem.PipeInput _ -> throw new AssertionError("A pipe binds its own input");
      };
    } catch (FreshetException failure) {
      throw failure.at(item.position());
    }
  }

  Source reshape(Source input, Reshape reshape, @Nullable Identifier alias) {
    return source(
        switch (reshape) {
          case Reshape.Pivot pivot -> new PivotBinder(analysis, deferred, input, pivot).bind();
          case Reshape.Unpivot unpivot ->
              new UnpivotBinder(analysis, deferred, input, unpivot).bind();
        },
        alias);
  }

  /// The item as an UNNEST, if it is one or is a path from a visible alias, like `orders.lines`.
  @Nullable UnnestItem asUnnest(FromItem item, Scope visible) {
    if (!(item instanceof PathItem path)) {
      return item instanceof UnnestItem unnest ? unnest : null;
    }
    List<String> parts = path.path().parts();
    if (parts.size() == 1 || !startsAtName(path.path(), visible)) {
      return null;
    }
    TableBinder.refuseModifiers(path, "an array");
    Position position = item.position();
    SqlExpression array = new Name(position, parts.getFirst());
    for (String field : parts.subList(1, parts.size())) {
      array = new Dot(position, array, new Identifier(position, field));
    }
    return new UnnestItem(position, array, alias(path), path.offsetAlias());
  }

  Elements elements(UnnestItem item, Scope visible) {
    Typed array =
        new ExpressionBinder(analysis, visible, deferred, "UNNEST", null).bind(item.array());
    Expr value =
        array instanceof Typed.UntypedNull ? new Literal(null, new ArrayType(INT64)) : array.expr();
    if (!(value.type() instanceof ArrayType(Type type))) {
      throw invalidQuery("Values referenced in UNNEST must be arrays. Found " + value.type())
          .at(item.array().position());
    }
    Identifier alias = item.alias();
    Column element = analysis.newColumn(alias == null ? "element" : alias.text(), type);
    Column offset = analysis.newColumn("offset", INT64);
    Scope scope = outer.valueTable(element, alias);
    List<Named> columns = new ArrayList<>(scope.columns());
    Identifier offsetAlias = item.offsetAlias();
    if (offsetAlias != null) {
      if (alias != null && alias.is(offsetAlias.text())) {
        throw invalidQuery("Duplicate alias " + alias + " found").at(offsetAlias.position());
      }
      columns.add(new Named(offsetAlias.text(), offset));
    }
    return new Elements(value, element, offset, outer.inner(columns, scope.ranges()));
  }

  /// The elements of an array that does not depend on other items of the clause.
  Source alone(Elements elements) {
    RelationBuilder rows = RelationBuilder.oneRow(analysis, deferred);
    rows.unnest(elements, Expr.TRUE, false);
    rows.orderedBy(elements.offset());
    return new Source(rows, elements.scope());
  }

  /// A table's alias may be spelled like a dataset, and wins if it has the column.
  private boolean startsAtName(Path path, Scope visible) {
    List<String> parts = path.parts();
    return switch (visible.find(parts.getFirst()).orElse(null)) {
      case Scope.Range range ->
          Scope.column(range.columns(), parts.get(1)).isPresent()
              || (parts.size() == 2
                  && !analysis.context().catalog().exists(analysis.names().table(path).dataset()));
      case Named column -> column.value().type() instanceof StructType;
      case null -> false;
    };
  }

  private Source path(PathItem item) {
    if (item.offsetAlias() != null) {
      throw invalidQuery("WITH OFFSET can only be used with array scans");
    }
    List<String> parts = item.path().parts();
    Optional<Scope.WithQuery> with =
        parts.size() == 1 ? outer.findWith(parts.getFirst()) : Optional.empty();
    if (with.isPresent()) {
      TableBinder.refuseModifiers(item, "a WITH query");
      return source(with.get().expand(analysis), alias(item));
    }
    return source(new TableBinder(analysis).bind(item), alias(item));
  }

  Source source(TableBinder.Scanned table, Identifier alias) {
    BoundQuery query = table.query();
    List<Column> columns = new ArrayList<>(query.columns());
    columns.addAll(table.extra());
    table.pseudo().forEach(column -> columns.addAll(Expressions.columns(column.value())));
    if (columns.size() == query.columns().size()) {
      return source(query, alias);
    }
    List<Named> names = Lists.concat(query.scope(outer, alias).columns(), table.pseudo());
    return new Source(
        new RelationBuilder(analysis, deferred, query.relation(), columns),
        outer.table(names, alias));
  }

  private Source source(BoundQuery query, @Nullable Identifier alias) {
    return new Source(RelationBuilder.over(analysis, deferred, query), query.scope(outer, alias));
  }

  private static Identifier alias(PathItem item) {
    return requireNonNullElse(
        item.alias(), new Identifier(item.position(), item.path().parts().getLast()));
  }
}
