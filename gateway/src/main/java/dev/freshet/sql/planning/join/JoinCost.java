package dev.freshet.sql.planning.join;

import dev.freshet.engine.plan.JoinKind;
import dev.freshet.engine.plan.Settings;
import dev.freshet.sql.relation.Target;
import java.util.Optional;

/// The engine's time for a join, in rough nanoseconds.
///
/// @param keyed whether it has an equality to look rows up by
/// @param rows how many rows come out
public record JoinCost(
    JoinKind kind, boolean keyed, double leftRows, double rightRows, double rows, Target target) {
  /// A build row is copied through an exchange, and indexed by one thread.
  private static final double BUILD = 30;

  private static final double SHUFFLE = 20;
  private static final double PASS = 1.5;
  private static final double OUTPUT = 3;
  private static final double CACHED_PROBE = 2;
  private static final double UNCACHED_PROBE = 10;
  private static final double ROWS_BEYOND_CACHE = 500_000;

  /// The kind that gives the same rows with the sides swapped.
  public static Optional<JoinKind> flipped(JoinKind kind) {
    return switch (kind) {
      case INNER, FULL -> Optional.of(kind);
      case LEFT -> Optional.of(JoinKind.RIGHT);
      case RIGHT -> Optional.of(JoinKind.LEFT);
      case SEMI -> Optional.of(JoinKind.RIGHT_SEMI);
      case ANTI -> Optional.of(JoinKind.RIGHT_ANTI);
      case RIGHT_SEMI, RIGHT_ANTI, MARK, IN_MARK -> Optional.empty();
    };
  }

  /// Whether a probe row with no match is dropped, so that its scan may drop it first.
  public static boolean dropsUnmatchedProbeRows(JoinKind kind) {
    return switch (kind) {
      case INNER, SEMI, RIGHT, RIGHT_SEMI, RIGHT_ANTI -> true;
      case LEFT, FULL, ANTI, MARK, IN_MARK -> false;
    };
  }

  /// Whether the left side should build.
  public boolean prefersFlipped() {
    return costFlipped() < cost(kind, leftRows, rightRows);
  }

  /// The cost with the better side building.
  double least() {
    return Math.min(cost(kind, leftRows, rightRows), costFlipped());
  }

  private double costFlipped() {
    return flipped(kind)
        .filter(it -> mayShuffle() || !it.emitsBuildRows() || kind.emitsBuildRows())
        .map(it -> cost(it, rightRows, leftRows))
        .orElse(Double.POSITIVE_INFINITY);
  }

  /// A kind that emits build rows needs a shuffle on several shards, and with no keys one lane.
  private boolean mayShuffle() {
    return keyed && (target.shards() == 1 || target.settings().joins() != Settings.Joins.BROADCAST);
  }

  private double cost(JoinKind as, double probe, double build) {
    double fixed = BUILD * build + PASS * probe + OUTPUT * rows;
    if (!keyed) {
      return fixed + OUTPUT * probe * build;
    }
    double perProbe =
        CACHED_PROBE + (UNCACHED_PROBE - CACHED_PROBE) * Math.min(1, build / ROWS_BEYOND_CACHE);
    if (target.shards() > 1 && as.emitsBuildRows()) {
      return fixed + (SHUFFLE + perProbe) * probe;
    }
    boolean filtered = as == JoinKind.INNER || as == JoinKind.SEMI;
    return fixed + perProbe * (filtered ? Math.min(probe, rows) : probe);
  }
}
