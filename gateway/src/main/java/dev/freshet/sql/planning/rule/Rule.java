package dev.freshet.sql.planning.rule;

import dev.freshet.sql.relation.Relation;
import java.util.Optional;

/// One rewrite of a node.
public interface Rule {
  /// A node with the same rows, or empty if the rule does not apply.
  Optional<Relation> apply(Relation node);

  /// Told of each rewrite, so that tests can check the plan after every one.
  @FunctionalInterface
  interface Observer {
    Observer NONE = (_, _, _) -> {};

    void rewrote(Class<?> rule, Relation before, Relation after);
  }
}
