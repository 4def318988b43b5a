package dev.freshet.engine.function;

import org.jspecify.annotations.Nullable;

/// The group of each row of a batch. Groups are numbered from zero, and `count` exist so far.
///
/// With no GROUP BY, `count` is 1 and every id is 0.
public final class Groups {
  private final int[] ids;
  private final int rows;
  private final int count;
  private @Nullable FewGroups few;

  public Groups(int[] ids, int rows, int count) {
    this.ids = ids;
    this.rows = rows;
    this.count = count;
  }

  public int[] ids() {
    return ids;
  }

  public int rows() {
    return rows;
  }

  public int count() {
    return count;
  }

  /// If the groups are few, a faster way to total by them, which the batch's aggregates share.
  public @Nullable FewGroups few() {
    if (few == null && count <= FewGroups.MAX_GROUPS) {
      few = new FewGroups(ids, rows);
    }
    return few;
  }
}
