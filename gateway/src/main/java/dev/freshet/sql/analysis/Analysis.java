package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.sql.relation.ColumnIds;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.memory.HeapLimits;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.Type;
import dev.freshet.storage.type.TypeLimits;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/// The state that all the binders of one statement share, and the bounds on its size.
final class Analysis {
  /// Expressions within expressions, through every WITH query and view that they use.
  private static final int MAX_DEPTH = 600;

  private static final int DEPTH_PER_QUERY = 3;

  /// Each use of a WITH query or a view is analyzed anew, so a short text can grow exponentially.
  private static final int MAX_EXPANSIONS = 5_000;

  private static final int MAX_COLUMNS = (int) Math.min(1_000_000, HeapLimits.PARTS / 4);
  private static final int MAX_EXPRESSIONS = (int) Math.min(2_000_000, HeapLimits.PARTS / 2);

  /// Where a column was named, for an error that is only found later.
  record Mention(String clause, Position position) {}

  private final ColumnIds ids = new ColumnIds();
  private final List<Column> mentioned = new ArrayList<>();
  private final IdentityHashMap<Column, Mention> mentions = new IdentityHashMap<>();
  private final List<TableName> openViews = new ArrayList<>();
  private final List<TableName> openRoutines = new ArrayList<>();
  private AnalysisContext context;
  private int depth;
  private int expansions;
  private int expressions;

  Analysis(AnalysisContext context) {
    this.context = context;
  }

  /// For an expression that stands alone, where a use of the catalog is the `mistake`.
  static Analysis withoutCatalog(Environment environment, Supplier<FreshetException> mistake) {
    var none =
        (CatalogView)
            Proxy.newProxyInstance(
                CatalogView.class.getClassLoader(),
                new Class<?>[] {CatalogView.class},
                (_, method, _) -> {
                  throw method.getName().equals("user")
                      ? FreshetException.notImplemented(
                          "SESSION_USER in a default value or a row restriction")
                      : mistake.get();
                });
    return new Analysis(
        new AnalysisContext(none, "", new DatasetName("", ""), Map.of(), List.of(), environment));
  }

  AnalysisContext context() {
    return context;
  }

  CatalogNames names() {
    return new CatalogNames(context);
  }

  ColumnIds ids() {
    return ids;
  }

  Column newColumn(String name, Type type) {
    TypeLimits.check(type);
    Column column = ids.create(name.isEmpty() ? "expr" : name, type);
    checkSize(column.id(), MAX_COLUMNS);
    return column;
  }

  /// Binds a query that can see nothing but the catalog.
  BoundQuery query(SqlQuery query) {
    return query(query, Scope.EMPTY);
  }

  BoundQuery query(SqlQuery query, Scope outer) {
    descend(DEPTH_PER_QUERY);
    BoundQuery bound = new QueryBinder(this).bind(query, outer);
    ascend(DEPTH_PER_QUERY);
    return bound;
  }

  /// Binds one use of a WITH query.
  BoundQuery expand(SqlQuery query, Scope outer) {
    checkSize(++expansions, MAX_EXPANSIONS);
    return query(query, outer);
  }

  /// Binds the query of a view, which has the default dataset given and takes no parameters.
  BoundQuery expandView(
      CatalogView names, TableName view, @Nullable DatasetName defaultDataset, SqlQuery query) {
    if (openViews.contains(view)) {
      throw invalidQuery("View " + view + " refers to itself");
    }
    AnalysisContext caller = context;
    String project = view.dataset().project();
    context =
        new AnalysisContext(
            names, project, defaultDataset, Map.of(), List.of(), caller.environment());
    openViews.add(view);
    BoundQuery bound = expand(query, Scope.EMPTY);
    openViews.removeLast();
    context = caller;
    return bound;
  }

  /// Binds the body of a function, in a context of its own.
  <T> T expandRoutine(TableName routine, AnalysisContext inner, Supplier<T> body) {
    if (openRoutines.contains(routine)) {
      throw invalidQuery("Function " + routine.table() + " calls itself");
    }
    checkSize(++expansions, MAX_EXPANSIONS);
    AnalysisContext caller = context;
    context = inner;
    openRoutines.add(routine);
    T bound = body.get();
    openRoutines.removeLast();
    context = caller;
    return bound;
  }

  boolean inView() {
    return !openViews.isEmpty();
  }

  void descend(int levels) {
    checkSize(++expressions, MAX_EXPRESSIONS);
    depth += levels;
    if (depth > MAX_DEPTH) {
      throw FreshetException.resourcesExceeded("the query is nested too deeply");
    }
  }

  void ascend(int levels) {
    depth -= levels;
  }

  /// Notes a use of the columns in `value`. The result is equal to it, but its columns are new
  /// objects, whose identity leads back to the place.
  Expr mention(Expr value, String clause, Position position) {
    return Exprs.replaceColumns(
        value,
        column -> {
          Column copy = new Column(column.id(), column.type());
          mentioned.add(copy);
          mentions.put(copy, new Mention(clause, position));
          return copy;
        });
  }

  @Nullable Mention mentionOf(Column column) {
    return mentions.get(column);
  }

  int mentionCount() {
    return mentioned.size();
  }

  /// The columns named since [#mentionCount] was `count`: for a subquery, all that it depends on.
  List<Column> mentionedSince(int count) {
    return List.copyOf(mentioned.subList(count, mentioned.size()));
  }

  private static void checkSize(int size, int limit) {
    if (size > limit) {
      throw FreshetException.resourcesExceeded(
          "the query is too complex once its WITH queries, views and functions are expanded");
    }
  }
}
