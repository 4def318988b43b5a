package dev.freshet.sql.planning.rule;

import dev.freshet.engine.expression.Traits;
import dev.freshet.engine.plan.Expr;
import dev.freshet.sql.planning.condition.Descent;
import dev.freshet.sql.relation.Expressions;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Filter;
import dev.freshet.sql.relation.Relation.Project;
import java.util.Optional;

/// Filters before computing. Declines for a conjunct that names a volatile value.
///
///     before: Filter[y > 1] <- Project[y := x + 1] <- input
///     after:  Project[y := x + 1] <- Filter[x + 1 > 1] <- input
final class PushFilterThroughProject implements Rule {
  /// The projection still computes what a conjunct takes a copy of.
  private static final int MAX_COPIED_NODES = 200;

  @Override
  public Optional<Relation> apply(Relation node) {
    if (!(node instanceof Filter(Project project, Expr condition))) {
      return Optional.empty();
    }
    Inlining inlining = Inlining.of(project);
    return Descent.pastAllRows(condition, conjunct -> canCopy(conjunct, inlining.applyTo(conjunct)))
        .rebuild(
            moved ->
                new Project(
                    new Filter(project.input(), inlining.applyTo(moved)), project.assignments()));
  }

  private static boolean canCopy(Expr conjunct, Expr inlined) {
    int size = Expressions.size(inlined);
    return (size <= MAX_COPIED_NODES || size == Expressions.size(conjunct))
        && !Traits.isVolatile(inlined);
  }
}
