package dev.freshet.sql.planning.stage;

import dev.freshet.engine.plan.Exchange.Distribution;
import dev.freshet.engine.plan.Expr.Column;
import dev.freshet.engine.plan.JoinKind;
import dev.freshet.engine.plan.Stage.Placement;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.HashJoin;
import dev.freshet.sql.relation.Relation.HashKey;
import dev.freshet.sql.relation.Relations;
import dev.freshet.sql.relation.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/// Brings the two sides of one join together: it broadcasts the build side, or shuffles both.
record PlaceJoin(HashJoin join, Placed probe, Placed build, Sizes sizes, Target target) {
  /// Below this, no saving is worth a shuffle's extra stage and the loss of the join filters.
  private static final double MIN_SHUFFLED_BUILD_BYTES = 1 << 20;

  /// Every node would hold all of a broadcast side, and a table over it.
  private static final double MAX_BROADCAST_BYTES = 256 << 20;

  private static final double MAX_BROADCAST_SHARE_OF_MEMORY = 0.25;

  Placed place() {
    return shuffles() ? shuffled() : broadcast();
  }

  private boolean shuffles() {
    if (join.keys().isEmpty() || join.kind() == JoinKind.IN_MARK) {
      return false;
    }
    return cannotBroadcast()
        || switch (target.settings().joins()) {
          case SHUFFLE -> true;
          case BROADCAST -> false;
          case AUTO -> target.shards() > 1 && shuffleIsBetter();
        };
  }

  /// No node would know whether a build row had a match on another.
  private boolean cannotBroadcast() {
    return join.kind().emitsBuildRows() && target.shards() > 1 && !probe.isOneLane();
  }

  private boolean shuffleIsBetter() {
    double buildBytes = sizes.bytes(join.build());
    double memoryBytes = (double) target.settings().memoryBytes();
    if (buildBytes > Math.min(MAX_BROADCAST_BYTES, MAX_BROADCAST_SHARE_OF_MEMORY * memoryBytes)) {
      return true;
    }
    double copies = probe.isOneLane() ? 1 : target.shards();
    double probeBytes = keysAlreadyHashed().isPresent() ? 0 : sizes.bytes(join.probe());
    return buildBytes >= MIN_SHUFFLED_BUILD_BYTES && buildBytes + probeBytes < buildBytes * copies;
  }

  private Placed broadcast() {
    Placed rows = cannotBroadcast() ? probe.sendTo(Placement.ONE_SHARD) : probe;
    return joined(rows, build.send(Distribution.BROADCAST, List.of(), rows.placement()));
  }

  private Placed shuffled() {
    Optional<List<HashKey>> hashed = keysAlreadyHashed();
    List<HashKey> keys = hashed.orElse(join.keys());
    Placed rows = hashed.isPresent() ? probe : probe.shuffle(Lists.map(keys, HashKey::probe));
    return joined(rows, build.shuffle(Lists.map(keys, HashKey::build)));
  }

  /// Some of the join's keys, by which its probe rows have found their nodes already.
  private Optional<List<HashKey>> keysAlreadyHashed() {
    List<Column> probeKeys = Lists.map(join.keys(), HashKey::probe);
    return probe.hashedBy().stream()
        .filter(probeKeys::containsAll)
        .findFirst()
        .map(columns -> Lists.map(columns, it -> join.keys().get(probeKeys.indexOf(it))));
  }

  /// A side that the join may fill with NULLs no longer says where a row is.
  private Placed joined(Placed rows, Placed table) {
    List<List<Column>> hashedBy = new ArrayList<>();
    if (join.kind() != JoinKind.RIGHT && join.kind() != JoinKind.FULL) {
      hashedBy.addAll(rows.hashedBy());
    }
    if (join.kind() != JoinKind.LEFT && join.kind() != JoinKind.FULL) {
      hashedBy.addAll(table.hashedBy());
    }
    Relation both = Relations.withInputs(join, List.of(rows.relation(), table.relation()));
    return new Placed(both, rows.placement(), hashedBy);
  }
}
