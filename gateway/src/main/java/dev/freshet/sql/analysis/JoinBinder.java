package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;
import static dev.freshet.storage.type.ScalarType.BOOL;

import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.analysis.FromBinder.Elements;
import dev.freshet.sql.analysis.FromBinder.Source;
import dev.freshet.sql.analysis.Scope.Named;
import dev.freshet.sql.analysis.Scope.Range;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.syntax.FromItem.JoinItem;
import dev.freshet.sql.syntax.FromItem.JoinOperator;
import dev.freshet.sql.syntax.FromItem.UnnestItem;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.storage.type.Type;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/// Binds one join: its condition, the names that come out of it, and an UNNEST on its right.
final class JoinBinder {
  private final FromBinder from;
  private final JoinItem join;
  private final JoinKind kind;
  private final Source left;

  JoinBinder(FromBinder from, JoinItem join) {
    this(from, join, from.bind(join.left()));
  }

  /// For a left side that is bound already.
  JoinBinder(FromBinder from, JoinItem join, Source left) {
    this.from = from;
    this.join = join;
    this.kind =
        switch (join.operator()) {
          case CROSS, INNER -> JoinKind.INNER;
          case LEFT -> JoinKind.LEFT;
          case RIGHT -> JoinKind.RIGHT;
          case FULL -> JoinKind.FULL;
        };
    this.left = left;
  }

  Source bind() {
    UnnestItem unnest = from.asUnnest(join.right(), left.scope());
    boolean conditional = join.on() != null || !join.using().isEmpty();
    if (join.operator() == JoinOperator.CROSS && conditional) {
      throw invalidQuery("ON and USING cannot be used with a cross join");
    }
    if (join.operator() != JoinOperator.CROSS && !conditional && unnest == null) {
      throw invalidQuery(
          join.operator() + " JOIN must have an immediately following ON or USING clause");
    }
    if (unnest == null) {
      return joinTo(from.bind(join.right()));
    }
    Elements elements = from.elements(unnest, left.scope());
    return left.rows().feeds(elements.array()) ? unnest(elements) : joinTo(from.alone(elements));
  }

  Source joinTo(Source right) {
    Sides sides = new Sides(right.scope());
    for (Column subquery : subqueries(sides.condition)) {
      if (right.rows().feeds(subquery) && left.rows().feeds(subquery)) {
        throw notImplemented("a subquery that refers to both sides of an outer join, in its ON");
      }
      (right.rows().feeds(subquery) ? right : left).rows().provide(subquery);
    }
    left.rows().join(kind, right.rows(), sides.condition);
    return sides.finish();
  }

  private Source unnest(Elements elements) {
    if (kind == JoinKind.RIGHT || kind == JoinKind.FULL) {
      throw invalidQuery("Array scan is not allowed with " + kind + " JOIN");
    }
    Sides sides = new Sides(elements.scope());
    List<Column> own = List.of(elements.element(), elements.offset());
    for (Column subquery : subqueries(sides.condition)) {
      if (from.deferred().reaches(subquery, own::contains)) {
        throw notImplemented("a subquery that refers to the element, in ON of LEFT JOIN UNNEST");
      }
      left.rows().provide(subquery);
    }
    left.rows().unnest(elements, sides.condition, kind == JoinKind.LEFT);
    return sides.finish();
  }

  private List<Column> subqueries(Expr condition) {
    return Expressions.columns(condition).stream().filter(from.deferred()::isPending).toList();
  }

  private ExpressionBinder binder(Scope scope) {
    return new ExpressionBinder(from.analysis(), scope, from.deferred(), "JOIN ON clause", null);
  }

  /// The names of both sides together, and the condition between them.
  private final class Sides {
    private final List<Named> merged = new ArrayList<>();
    private final List<Named> others = new ArrayList<>(left.scope().columns());
    private final List<Range> ranges = new ArrayList<>(left.scope().ranges());

    /// An inner join leaves the conjuncts with subqueries to a filter over its rows.
    private final List<Expr> afterwards = new ArrayList<>();

    private final Expr condition;

    Sides(Scope right) {
      others.addAll(right.columns());
      ranges.addAll(right.ranges());
      List<Expr> conjuncts = new ArrayList<>();
      for (Identifier name : join.using()) {
        conjuncts.add(using(name, right));
      }
      checkAliases();
      SqlExpression on = join.on();
      if (on != null) {
        for (Expr conjunct :
            Expressions.conjuncts(binder(from.outer().inner(others, ranges)).condition(on))) {
          boolean later = kind == JoinKind.INNER && !subqueries(conjunct).isEmpty();
          (later ? afterwards : conjuncts).add(conjunct);
        }
      }
      condition = Expressions.and(conjuncts);
    }

    Source finish() {
      RelationBuilder rows = left.rows();
      rows.filter(Expressions.and(afterwards));
      if (kind == JoinKind.FULL) {
        merged.replaceAll(key -> new Named(key.name(), rows.column(key.name(), key.value())));
      }
      List<Named> columns = Stream.concat(merged.stream(), others.stream()).toList();
      return new Source(rows, from.outer().inner(columns, ranges));
    }

    /// Merges the two columns of this name into one, and gives their equality.
    private Expr using(Identifier name, Scope right) {
      if (merged.stream().anyMatch(column -> name.is(column.name()))) {
        throw invalidQuery("Duplicate column " + name + " in USING clause").at(name.position());
      }
      List<Typed> pair = List.of(key(name, left.scope(), "left"), key(name, right, "right"));
      Type type =
          Supertypes.of(pair)
              .filter(Types::isEquatable)
              .orElseThrow(
                  () ->
                      invalidQuery(
                              "Column %s in USING has incompatible types that cannot be directly compared: %s"
                                  .formatted(name, Supertypes.describe(pair)))
                          .at(name.position()));
      Coercions coercions = new Coercions(from.analysis());
      List<Expr> both = pair.stream().map(key -> coercions.coerce(key, type)).toList();
      Expr value =
          switch (kind) {
            case FULL -> new Call(Operators.COALESCE, both, type, false);
            case RIGHT -> pair.getLast().expr();
            default -> pair.getFirst().expr();
          };
      merged.add(new Named(name.text(), value));
      others.removeIf(column -> name.is(column.name()));
      ranges.removeIf(range -> range.value() != null && name.is(range.alias().text()));
      return new Call(Operators.EQUAL, both, BOOL, false);
    }

    private static Typed key(Identifier name, Scope side, String which) {
      Optional<Expr> value =
          side.findHere(name.text()).orElse(null) instanceof Range range && range.value() != null
              ? Optional.of(range.row())
              : Scope.column(side.columns(), name.text()).map(Named::value);
      String missing =
          "Column " + name + " in USING clause not found on " + which + " side of join";
      return new Typed.Fixed(value.orElseThrow(() -> invalidQuery(missing).at(name.position())));
    }

    private void checkAliases() {
      Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      for (Range range : ranges) {
        if (!seen.add(range.alias().text())) {
          throw invalidQuery("Duplicate table alias " + range.alias() + " in the same FROM clause")
              .at(range.alias().position());
        }
      }
    }
  }
}
