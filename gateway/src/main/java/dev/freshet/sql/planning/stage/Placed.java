package dev.freshet.sql.planning.stage;

import dev.freshet.engine.plan.Exchange.Distribution;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Exchange;
import java.util.List;
import java.util.function.UnaryOperator;

/// A relation, and where its last step runs.
///
/// @param hashedBy lists of columns, each of whose hash names the node that a row is on
record Placed(Relation relation, Placement placement, List<List<Column>> hashedBy) {
  Placed(Relation relation, Placement placement) {
    this(relation, placement, List.of());
  }

  boolean isOneLane() {
    return placement == Placement.ONE_SHARD || placement == Placement.MIXER;
  }

  /// Continues the same stage.
  Placed then(UnaryOperator<Relation> step) {
    return new Placed(step.apply(relation), placement, hashedBy);
  }

  /// Ends the stage. One that would only pass rows on is left out.
  Placed send(Distribution distribution, List<Column> keys, Placement to) {
    Relation rows =
        relation instanceof Exchange it && it.distribution() == Distribution.ANY
            ? it.input()
            : relation;
    return new Placed(
        new Exchange(rows, distribution, keys, to),
        to,
        distribution == Distribution.HASH ? List.of(keys) : List.of());
  }

  Placed sendTo(Placement to) {
    return send(Distribution.ANY, List.of(), to);
  }

  Placed shuffle(List<Column> keys) {
    return send(Distribution.HASH, keys, Placement.EVERY_SHARD);
  }

  Placed inOneLane(Placement lane) {
    return isOneLane() ? this : sendTo(lane);
  }
}
