package dev.freshet.sql.planning.rule;

import dev.freshet.engine.plan.JoinKind;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Join;
import java.util.Optional;

/// Leaves the other rules one kind of one-sided outer join. Which side builds is decided later.
///
///     before: Join[RIGHT] <- a, b
///     after:  Join[LEFT] <- b, a
final class MirrorRightJoin implements Rule {
  @Override
  public Optional<Relation> apply(Relation node) {
    if (node instanceof Join join && join.kind() == JoinKind.RIGHT) {
      return Optional.of(join.mirroredAs(JoinKind.LEFT));
    }
    return Optional.empty();
  }
}
