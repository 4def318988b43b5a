package dev.freshet.sql.planning.rule;

import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Project;
import dev.freshet.sql.relation.Relations;
import java.util.List;
import java.util.Optional;

/// Joins two projections. Declines if that would repeat a volatile value or a large one.
///
///     before: Project[z := y * 2] <- Project[y := x + 1] <- input
///     after:  Project[z := (x + 1) * 2] <- input
final class MergeProjects implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (!(node instanceof Project(Project lower, List<Assignment> assignments))) {
      return Optional.empty();
    }
    Inlining inlining = Inlining.of(lower);
    if (!inlining.suits(Lists.map(assignments, Assignment::value))) {
      return Optional.empty();
    }
    return Optional.of(
        Relations.rewriteExpressions(new Project(lower.input(), assignments), inlining::applyTo));
  }
}
