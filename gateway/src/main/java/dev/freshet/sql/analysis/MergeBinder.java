package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.expression.Evaluator;
import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Call;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Expr.Literal;
import dev.freshet.sql.analysis.FromBinder.Source;
import dev.freshet.sql.analysis.RowEdits.Action;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.FromItem.JoinOperator;
import dev.freshet.sql.syntax.Manipulation;
import dev.freshet.sql.syntax.Manipulation.Match;
import dev.freshet.sql.syntax.Manipulation.MergeClause;
import dev.freshet.sql.syntax.Manipulation.MergeDelete;
import dev.freshet.sql.syntax.Manipulation.MergeInsert;
import dev.freshet.sql.syntax.Manipulation.MergeUpdate;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Position;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// Binds MERGE to a join of target and source that keeps the unmatched rows which a clause wants.
final class MergeBinder {
  private final Analysis analysis;
  private final Manipulation.Merge merge;
  private final EditedTable target;
  private final Source source;
  private final Map<Match, List<Action>> actions = new EnumMap<>(Match.class);

  MergeBinder(Analysis analysis, Manipulation.Merge merge) {
    this.analysis = analysis;
    this.merge = merge;
    this.target = new EditedTable(analysis, merge.table(), merge.alias());
    this.source = target.from().bind(merge.source());
  }

  BoundManipulation bind() {
    Scope both =
        Scope.EMPTY.inner(
            Lists.concat(target.source().scope().columns(), source.scope().columns()),
            Lists.concat(target.source().scope().ranges(), source.scope().ranges()));
    for (MergeClause clause : merge.clauses()) {
      Scope scope =
          switch (clause.match()) {
            case MATCHED -> both;
            case NOT_MATCHED_BY_TARGET -> source.scope();
            case NOT_MATCHED_BY_SOURCE -> target.source().scope();
          };
      actions.computeIfAbsent(clause.match(), _ -> new ArrayList<>()).add(action(clause, scope));
    }
    List<Expr> on = harmless(target.binder(both, "MERGE ON clause").condition(merge.on()));
    boolean neverMatches =
        on.stream().anyMatch(it -> it instanceof Literal && !it.equals(Expr.TRUE));
    Expr mayMatch =
        neverMatches
            ? Expr.FALSE
            : Expressions.and(Lists.filter(on, it -> !source.rows().feeds(it)));
    Expr concerned =
        Expressions.or(List.of(mayMatch, mayAct(actionsFor(Match.NOT_MATCHED_BY_SOURCE))));
    boolean joins = !neverMatches || actions.keySet().equals(Set.of(Match.MATCHED));
    return target.edit(
        "MERGE",
        joins ? joined(concerned) : apart(concerned),
        actionsFor(Match.MATCHED).stream().anyMatch(it -> it.written() != null),
        actions.containsKey(Match.NOT_MATCHED_BY_TARGET) ? concerned : null);
  }

  private List<Action> actionsFor(Match match) {
    return actions.getOrDefault(match, List.of());
  }

  private Action action(MergeClause clause, Scope scope) {
    if (clause.action() instanceof MergeInsert != (clause.match() == Match.NOT_MATCHED_BY_TARGET)) {
      throw invalidQuery(
              "MERGE can INSERT only WHEN NOT MATCHED BY TARGET, and can only INSERT there")
          .at(clause.position());
    }
    SqlExpression written = clause.condition();
    Expr condition =
        written == null ? Expr.TRUE : target.binder(scope, "WHEN clause").condition(written);
    return switch (clause.action()) {
      case MergeDelete _ -> new Action(condition, true, null);
      case MergeUpdate update ->
          new Action(condition, true, new Assignments(target, scope).bind(update.assignments()));
      case MergeInsert insert -> new Action(condition, false, inserted(insert, clause.position()));
    };
  }

  private List<Expr> inserted(MergeInsert insert, Position position) {
    var row = new WrittenRow(analysis, target.layout(), insert.columns());
    ExpressionBinder binder = target.binder(source.scope(), "INSERT clause");
    Manipulation.Row values = insert.row();
    return row.complete(
        target.columns(),
        values == null
            ? row.convert(
                Lists.map(Scope.Named.shown(source.scope().columns()), Scope.Named::value),
                binder.coercions(),
                position)
            : row.bind(values, binder));
  }

  /// With `ON FALSE` there is nothing to join.
  private BoundQuery apart(Expr concerned) {
    List<BoundQuery> sides = new ArrayList<>();
    if (actions.containsKey(Match.NOT_MATCHED_BY_SOURCE)) {
      target.source().rows().filter(concerned);
      sides.add(
          new RowEdits(target)
              .apply(target.source().rows(), actionsFor(Match.NOT_MATCHED_BY_SOURCE)));
    }
    if (actions.containsKey(Match.NOT_MATCHED_BY_TARGET)) {
      sides.add(new RowEdits(target).apply(source.rows(), actionsFor(Match.NOT_MATCHED_BY_TARGET)));
    }
    return sides.size() == 1 ? sides.getFirst() : SetOperationBinder.unionAll(analysis, sides);
  }

  /// `concerned` holds for every row of the target that may match or be acted on.
  private BoundQuery joined(Expr concerned) {
    boolean keepsTarget = actions.containsKey(Match.NOT_MATCHED_BY_SOURCE);
    boolean keepsSource = actions.containsKey(Match.NOT_MATCHED_BY_TARGET);
    if (keepsTarget) {
      // Planning moves no filter down through a join that keeps the target's rows.
      target.source().rows().filter(concerned);
    }
    Column inSource = source.rows().column("in_source", Expr.TRUE);
    JoinOperator operator =
        keepsTarget
            ? (keepsSource ? JoinOperator.FULL : JoinOperator.LEFT)
            : (keepsSource ? JoinOperator.RIGHT : JoinOperator.INNER);
    Source joined = target.join(operator, merge.source(), source, merge.on());
    Expr noTarget =
        keepsSource ? Expressions.test(Operators.IS_NULL, target.address()) : Expr.FALSE;
    Expr noSource = keepsTarget ? Expressions.test(Operators.IS_NULL, inSource) : Expr.FALSE;
    List<Action> guarded = new ArrayList<>();
    actions.forEach(
        (match, own) -> {
          Expr guard =
              switch (match) {
                case MATCHED -> Expressions.not(Expressions.or(List.of(noTarget, noSource)));
                case NOT_MATCHED_BY_TARGET -> noTarget;
                case NOT_MATCHED_BY_SOURCE -> noSource;
              };
          own.forEach(
              it ->
                  guarded.add(
                      new Action(
                          Expressions.and(guard, it.condition()), it.removes(), it.written())));
        });
    return new RowEdits(target).apply(joined.rows(), guarded);
  }

  /// A condition that holds wherever one of these actions may be taken.
  private Expr mayAct(List<Action> possible) {
    return Expressions.or(Lists.map(possible, it -> Expressions.and(harmless(it.condition()))));
  }

  /// The conjuncts that can be tested once more, and on rows that they were not meant for.
  private List<Expr> harmless(Expr condition) {
    return Lists.filter(
        Expressions.conjuncts(Expressions.rewrite(condition, this::folded)),
        it ->
            !Traits.isVolatile(it)
                && !Traits.mayFail(it)
                && Expressions.columns(it).stream().noneMatch(target.from().deferred()::isPending));
  }

  private Expr folded(Expr value) {
    if (!(value instanceof Call)
        || !Expressions.columns(value).isEmpty()
        || Traits.isVolatile(value)) {
      return value;
    }
    try {
      return Evaluator.constant(value, analysis.context().environment());
    } catch (FreshetException _) {
      return value; // The statement raises it, if any row gets that far.
    }
  }
}
