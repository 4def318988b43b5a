package dev.freshet.sql.planning.rule;

import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Limit;
import dev.freshet.sql.relation.Relation.Project;
import java.util.Optional;

/// Computes only the rows that are kept, and brings a limit next to its sort.
///
///     before: Limit <- Project <- input
///     after:  Project <- Limit <- input
final class PushLimitThroughProject implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (node instanceof Limit(Project project, long offset, long count)) {
      return Optional.of(
          new Project(new Limit(project.input(), offset, count), project.assignments()));
    }
    return Optional.empty();
  }
}
