package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.planning.condition.Equality;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Aggregate;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Join;
import dev.freshet.sql.relation.Relation.Limit;
import dev.freshet.sql.relation.Relation.MarkJoin;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relation.Sort;
import dev.freshet.sql.relation.Relation.Unnest;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// Carries what is known of one side's key to the other side's. Declines for FLOAT64, INTERVAL and
/// STRUCT, whose equal values can be told apart.
///
///     before: Join[l = r] <- (Filter[l > 5] <- left), right
///     after:  Join[l = r] <- (Filter[l > 5] <- left), Filter[r > 5] <- right
final class InferFiltersThroughEqualities implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    return SideFilters.add(node, InferFiltersThroughEqualities::implied);
  }

  private static List<Expr> implied(Expr condition, Relation side, Relation otherSide) {
    BitSet ids = Relations.columnIds(side);
    List<Expr> implied = new ArrayList<>();
    for (Column key : Expressions.columns(condition)) {
      if (ids.get(key.id())
          && key.type() instanceof ScalarType type
          && Equality.meansIdentity(type)) {
        for (Column partner : Equality.partners(key, condition)) {
          List<Expr> facts = renamed(factsOn(partner, otherSide), partner, key);
          if (!facts.isEmpty()) {
            facts.removeAll(factsOn(key, side));
            implied.addAll(facts);
          }
        }
      }
    }
    return implied;
  }

  /// Conditions on this column alone that every row of a relation meets.
  private static List<Expr> factsOn(Column column, Relation relation) {
    return switch (relation) {
      case Filter(Relation input, Expr condition) ->
          Lists.concat(
              factsOn(column, input),
              Lists.filter(
                  Expressions.conjuncts(condition),
                  it ->
                      Expressions.columns(it).equals(List.of(column)) && Descent.movesFreely(it)));
      case Project project
          when Relations.definitions(project).get(column) instanceof Column source ->
          renamed(factsOn(source, project.input()), source, column);
      case Aggregate it when it.keys().contains(column) -> factsOn(column, it.input());
      case Join it when it.kind() == JoinKind.INNER ->
          Lists.concat(factsOn(column, it.left()), factsOn(column, it.right()));
      case Join it when !it.kind().emitsBuildRows() -> factsOn(column, it.left());
      case Sort _, Limit _, Unnest _, MarkJoin _ ->
          factsOn(column, Relations.inputs(relation).getFirst());
      default -> List.of();
    };
  }

  private static List<Expr> renamed(List<Expr> facts, Column from, Column to) {
    return Lists.map(facts, fact -> Expressions.substitute(fact, Map.of(from, to)));
  }
}
