package dev.freshet.sql.planning.rule;

import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Assignment;
import dev.freshet.sql.relation.Relation.Project;
import java.util.List;
import java.util.Optional;

/// Removes a projection that computes nothing. Stages carry only the columns that are needed.
///
///     before: Project[a := a] <- input
///     after:  input
final class RemoveIdentityProject implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (node instanceof Project(Relation input, List<Assignment> assignments)
        && assignments.stream().allMatch(it -> it.value().equals(it.column()))) {
      return Optional.of(input);
    }
    return Optional.empty();
  }
}
