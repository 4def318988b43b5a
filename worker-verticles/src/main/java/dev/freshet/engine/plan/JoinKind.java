package dev.freshet.engine.plan;

/// Which rows a join gives. In a stage the left side is the probe, and the right side the build.
public enum JoinKind {
  INNER,
  LEFT,
  RIGHT,
  FULL,
  /// The left rows that have a match.
  SEMI,
  /// The left rows that have none.
  ANTI,
  /// The right rows that have a match.
  RIGHT_SEMI,
  /// The right rows that have none.
  RIGHT_ANTI,
  /// Each left row with a BOOL: the three-valued OR of the residual condition over the right rows
  /// with equal keys. It is FALSE if there are none.
  MARK,
  /// Each left row with the BOOL of `key IN (right keys)`, NULLs and all. It has one key, no
  /// residual condition, and needs the whole right side on each node.
  IN_MARK;

  /// Whether right rows come out by themselves, once it is known which had a match. Each must then
  /// meet all its left rows on one node, so on several nodes both sides are shuffled.
  public boolean emitsBuildRows() {
    return this == RIGHT || this == FULL || this == RIGHT_SEMI || this == RIGHT_ANTI;
  }
}
