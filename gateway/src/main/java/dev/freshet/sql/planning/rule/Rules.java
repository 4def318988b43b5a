package dev.freshet.sql.planning.rule;

import dev.freshet.engine.function.Environment;
import java.util.List;

/// The sets of rules, each in the order in which they are tried.
public final class Rules {
  private Rules() {}

  /// Rules that make a plan smaller or move its work down, and together come to an end.
  public static List<Rule> simplifying(Environment environment) {
    return List.of(
        new SimplifyExpressions(
            List.of(
                new SimplifyLogic(),
                new ChooseConstantBranch(),
                new FoldConstants(environment),
                new SplitBetween(),
                new FactorDisjunction())),
        new RemoveConstantFilter(),
        new MergeFilters(),
        new PushFilterThroughProject(),
        new PushFilterThroughAggregate(),
        new PushFilterThroughWindow(),
        new PushFilterIntoUnion(),
        new ConvertMarkToSemiJoin(),
        new NarrowOuterJoin(),
        new PushFilterIntoJoin(),
        new PushFilterToInput(),
        new MirrorRightJoin(),
        new PushJoinCondition(),
        new RemoveJoinWithOneRow(),
        new RemoveIdentityProject(),
        new MergeProjects(),
        new MergeProjectIntoValues(),
        new MergeUnionOfValues(),
        new RemoveAggregateOfOneRow(),
        new RemoveUselessSort(),
        new MergeLimits(),
        new PushLimitThroughProject());
  }

  /// Rules that add filters which a join implies. Each adds them again every time it is tried.
  public static List<Rule> inferring() {
    return List.of(
        new DeriveFiltersFromDisjunction(),
        new DeriveSafeFilters(),
        new InferFiltersThroughEqualities());
  }

  /// Rules whose nodes the others do not look into.
  public static List<Rule> finishing() {
    return List.of(new FuseSortAndLimit());
  }
}
