package dev.freshet.sql.relation;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.AggregatePhase;
import dev.freshet.sql.relation.Relation.Analytic;
import dev.freshet.sql.relation.Relation.ApplyExists;
import dev.freshet.sql.relation.Relation.ApplyIn;
import dev.freshet.sql.relation.Relation.ApplyScalar;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Exchange;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.HashJoin;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.Limit;
import dev.freshet.sql.relation.Relation.MarkJoin;
import dev.freshet.sql.relation.Relation.Measure;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Recursion;
import dev.freshet.sql.relation.Relation.Reference;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.sql.relation.Relation.Share;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relation.TopN;
import dev.freshet.sql.relation.Relation.UnionAll;
import dev.freshet.sql.relation.Relation.Unnest;
import dev.freshet.sql.relation.Relation.Values;
import dev.freshet.sql.relation.Relation.Window;
import dev.freshet.storage.vector.SortKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/// What any node of a plan reads, gives and computes.
public final class Relations {
  /// One row with no columns.
  public static final Relation ONE_ROW = new Values(List.of(), List.of(List.of()));

  private Relations() {}

  public static List<Relation> inputs(Relation relation) {
    return switch (relation) {
      case Scan _, Values _, Reference _ -> List.of();
      case Filter filter -> List.of(filter.input());
      case Project project -> List.of(project.input());
      case Join join -> List.of(join.left(), join.right());
      case Aggregate aggregate -> List.of(aggregate.input());
      case Sort sort -> List.of(sort.input());
      case Window window -> List.of(window.input());
      case Recursion recursion -> List.of(recursion.base(), recursion.step());
      case Limit limit -> List.of(limit.input());
      case UnionAll union -> union.inputs();
      case Unnest unnest -> List.of(unnest.input());
      case ApplyScalar apply -> List.of(apply.input(), apply.subquery());
      case ApplyExists apply -> List.of(apply.input(), apply.subquery());
      case ApplyIn apply -> List.of(apply.input(), apply.subquery());
      case MarkJoin join -> List.of(join.left(), join.right());
      case TopN top -> List.of(top.input());
      case Share share -> List.of(share.definition(), share.body());
      case Exchange exchange -> List.of(exchange.input());
      case HashJoin join -> List.of(join.probe(), join.build());
      case AggregatePhase phase -> List.of(phase.input());
    };
  }

  /// The same node over other [#inputs].
  public static Relation withInputs(Relation relation, List<Relation> inputs) {
    if (inputs.isEmpty()) {
      return relation;
    }
    Relation first = inputs.getFirst();
    Relation last = inputs.getLast();
    return switch (relation) {
      case Scan _, Values _, Reference _ -> relation;
      case Filter it -> new Filter(first, it.condition());
      case Project it -> new Project(first, it.assignments());
      case Join it -> new Join(it.kind(), first, last, it.condition());
      case Aggregate it -> new Aggregate(first, it.keys(), it.measures());
      case Sort it -> new Sort(first, it.keys());
      case Window it -> new Window(first, it.partition(), it.order(), it.functions());
      case Recursion it ->
          new Recursion(it.id(), first, last, it.sources(), it.previous(), it.columns());
      case Limit it -> new Limit(first, it.offset(), it.count());
      case UnionAll it -> new UnionAll(inputs, it.sources(), it.columns());
      case Unnest it ->
          new Unnest(first, it.array(), it.element(), it.offset(), it.condition(), it.outer());
      case ApplyScalar _ -> new ApplyScalar(first, last);
      case ApplyExists it -> new ApplyExists(first, last, it.mark());
      case ApplyIn it -> new ApplyIn(first, it.value(), last, it.candidate(), it.mark());
      case MarkJoin it -> new MarkJoin(first, last, it.condition(), it.test(), it.mark());
      case TopN it -> new TopN(first, it.keys(), it.count());
      case Share it -> new Share(it.id(), first, it.shared(), last);
      case Exchange it -> new Exchange(first, it.distribution(), it.keys(), it.placement());
      case HashJoin it -> new HashJoin(it.kind(), first, last, it.keys(), it.residual(), it.mark());
      case AggregatePhase it -> new AggregatePhase(first, it.phase(), it.keys(), it.measures());
    };
  }

  /// The same node over rewritten inputs. If none changes, it is not copied.
  public static Relation rewriteInputs(Relation relation, UnaryOperator<Relation> rewriter) {
    List<Relation> inputs = inputs(relation);
    List<Relation> rewritten = Lists.rewrite(inputs, rewriter);
    return Lists.same(rewritten, inputs) ? relation : withInputs(relation, rewritten);
  }

  /// The same node with another first input.
  public static Relation withInput(Relation relation, Relation input) {
    List<Relation> inputs = new ArrayList<>(inputs(relation));
    inputs.set(0, input);
    return withInputs(relation, inputs);
  }

  /// The columns that a relation gives.
  public static List<Column> columns(Relation relation) {
    List<Column> columns = new ArrayList<>();
    forEachColumn(relation, columns::add);
    return columns;
  }

  /// The ids of the columns that a relation gives.
  public static BitSet columnIds(Relation relation) {
    BitSet ids = new BitSet();
    forEachColumn(relation, column -> ids.set(column.id()));
    return ids;
  }

  private static void forEachColumn(Relation relation, Consumer<Column> action) {
    for (Relation input : visibleInputs(relation)) {
      forEachColumn(input, action);
    }
    ownColumns(relation).forEach(action);
  }

  /// The inputs whose columns a node passes on, all of them, without listing them.
  public static List<Relation> visibleInputs(Relation relation) {
    return switch (relation) {
      case Scan _, Values _, Reference _, Project _, Aggregate _, AggregatePhase _, UnionAll _ ->
          List.of();
      case Filter _, Sort _, Limit _, TopN _, Unnest _, ApplyScalar _, Exchange _ ->
          inputs(relation);
      case Recursion _ -> List.of();
      case Window _, ApplyExists _, ApplyIn _, MarkJoin _ -> inputs(relation).subList(0, 1);
      case Share share -> List.of(share.body());
      case Join join -> visibleSides(join.kind(), join.left(), join.right());
      case HashJoin join -> visibleSides(join.kind(), join.probe(), join.build());
    };
  }

  private static List<Relation> visibleSides(JoinKind kind, Relation left, Relation right) {
    return switch (kind) {
      case INNER, LEFT, RIGHT, FULL -> List.of(left, right);
      case SEMI, ANTI, MARK, IN_MARK -> List.of(left);
      case RIGHT_SEMI, RIGHT_ANTI -> List.of(right);
    };
  }

  /// The columns that a node gives after those of its [#visibleInputs].
  public static List<Column> ownColumns(Relation relation) {
    return switch (relation) {
      case Filter _, Join _, Sort _, Limit _, TopN _, ApplyScalar _, Share _, Exchange _ ->
          List.of();
      case Scan scan -> scan.columns();
      case Values values -> values.columns();
      case Reference reference -> reference.columns();
      case UnionAll union -> union.columns();
      case Recursion recursion -> recursion.columns();
      case Window window -> Lists.map(window.functions(), Analytic::column);
      case Project project -> Lists.map(project.assignments(), Assignment::column);
      case Aggregate it -> Lists.concat(it.keys(), Lists.map(it.measures(), Measure::column));
      case AggregatePhase it -> Lists.concat(it.keys(), Lists.map(it.measures(), Measure::column));
      case Unnest unnest -> List.of(unnest.element(), unnest.offset());
      case ApplyExists apply -> List.of(apply.mark());
      case ApplyIn apply -> List.of(apply.mark());
      case MarkJoin join -> List.of(join.mark());
      case HashJoin join -> join.mark() == null ? List.of() : List.of(join.mark());
    };
  }

  /// The expressions that a node evaluates.
  public static List<Expr> expressions(Relation relation) {
    List<Expr> expressions = new ArrayList<>();
    rewriteExpressions(
        relation,
        expression -> {
          expressions.add(expression);
          return expression;
        });
    return expressions;
  }

  /// The same node with its [#expressions] rewritten. If none changes, it is not copied.
  public static Relation rewriteExpressions(Relation relation, UnaryOperator<Expr> rewriter) {
    boolean[] changed = {false};
    UnaryOperator<Expr> rewrite =
        expression -> {
          Expr result = rewriter.apply(expression);
          changed[0] |= !Lists.same(result, expression);
          return result;
        };
    Relation rewritten =
        switch (relation) {
          case Scan _, Reference _, Aggregate _, AggregatePhase _, Sort _, Limit _, TopN _ ->
              relation;
          case UnionAll _, ApplyScalar _, ApplyExists _, Share _, Exchange _ -> relation;
          case Window _, Recursion _ -> relation;
          case Values it ->
              new Values(it.columns(), Lists.map(it.rows(), row -> Lists.rewrite(row, rewrite)));
          case Filter it -> new Filter(it.input(), rewrite.apply(it.condition()));
          case Project it ->
              new Project(
                  it.input(),
                  Lists.map(
                      it.assignments(),
                      old -> new Assignment(old.column(), rewrite.apply(old.value()))));
          case Join it -> new Join(it.kind(), it.left(), it.right(), rewrite.apply(it.condition()));
          case Unnest(var input, var array, var element, var offset, var condition, var outer) ->
              new Unnest(
                  input, rewrite.apply(array), element, offset, rewrite.apply(condition), outer);
          case ApplyIn(var input, var value, var subquery, var candidate, var mark) ->
              new ApplyIn(input, rewrite.apply(value), subquery, candidate, mark);
          case MarkJoin(var left, var right, var condition, var test, var mark) ->
              new MarkJoin(left, right, rewrite.apply(condition), rewrite.apply(test), mark);
          case HashJoin(var kind, var probe, var build, var keys, var residual, var mark) ->
              new HashJoin(kind, probe, build, keys, rewrite.apply(residual), mark);
        };
    return changed[0] ? rewritten : relation;
  }

  /// The ids of the columns that a node names, in its expressions or otherwise.
  public static BitSet namedIds(Relation relation) {
    List<Expr> named = expressions(relation);
    List<SortKey> order = List.of();
    switch (relation) {
      case Aggregate it -> {
        named.addAll(it.keys());
        it.measures().forEach(measure -> named.addAll(measure.inputs()));
      }
      case AggregatePhase it -> {
        named.addAll(it.keys());
        it.measures().forEach(measure -> named.addAll(measure.inputs()));
      }
      case HashJoin it -> it.keys().forEach(key -> named.addAll(List.of(key.probe(), key.build())));
      case Window it -> {
        named.addAll(it.partition());
        it.functions().forEach(function -> named.addAll(function.inputs()));
        order = it.order();
      }
      case Recursion it -> it.sources().forEach(named::addAll);
      case Sort it -> order = it.keys();
      case TopN it -> order = it.keys();
      case UnionAll it -> it.sources().forEach(named::addAll);
      case ApplyIn it -> named.add(it.candidate());
      case Share it -> named.addAll(it.shared());
      case Exchange it -> named.addAll(it.keys());
      default -> {}
    }
    BitSet ids = Expressions.columnIds(named);
    order.forEach(key -> ids.set(key.column()));
    return ids;
  }

  /// Whether a node or any below it passes a test.
  public static boolean contains(Relation relation, Predicate<Relation> test) {
    return test.test(relation) || inputs(relation).stream().anyMatch(it -> contains(it, test));
  }

  /// Whether a relation names no column of an enclosing query.
  public static boolean isSelfContained(Relation relation) {
    BitSet named = new BitSet();
    BitSet defined = new BitSet();
    collectIds(relation, named, defined);
    named.andNot(defined);
    return named.isEmpty();
  }

  private static void collectIds(Relation node, BitSet named, BitSet defined) {
    named.or(namedIds(node));
    defined.or(Expressions.columnIds(ownColumns(node)));
    inputs(node).forEach(input -> collectIds(input, named, defined));
  }

  /// Whether a relation has exactly one row, whatever the data.
  public static boolean hasOneRow(Relation relation) {
    return switch (relation) {
      case Values values -> values.rows().size() == 1;
      case Aggregate aggregate -> aggregate.keys().isEmpty();
      case Project _, Sort _, ApplyScalar _, ApplyExists _, ApplyIn _, MarkJoin _ ->
          hasOneRow(inputs(relation).getFirst());
      default -> false;
    };
  }

  /// The rows that meet all the conditions, of which there may be none.
  public static Relation filter(Relation input, List<Expr> conditions) {
    Expr condition = Expressions.and(conditions);
    return condition.equals(Expr.TRUE) ? input : new Filter(input, condition);
  }

  /// Assigns each column to itself.
  public static List<Assignment> passThrough(List<Column> columns) {
    return Lists.map(columns, column -> new Assignment(column, column));
  }

  /// All of the input's columns, and some more.
  public static Relation extend(Relation input, List<Assignment> more) {
    return more.isEmpty()
        ? input
        : new Project(input, Lists.concat(passThrough(columns(input)), more));
  }

  /// A projection's value for each of its columns.
  public static Map<Column, Expr> definitions(Project project) {
    return Lists.zip(ownColumns(project), Lists.map(project.assignments(), Assignment::value));
  }
}
