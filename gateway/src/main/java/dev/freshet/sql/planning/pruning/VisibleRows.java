package dev.freshet.sql.planning.pruning;

import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relation.Scan;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.segment.ExpiredRows;
import dev.freshet.storage.segment.Masking;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.Entity;
import java.time.Instant;
import java.util.IdentityHashMap;
import java.util.concurrent.ThreadLocalRandom;

/// Masks what a query's scans must not see: expired partitions, and the blocks that a TABLESAMPLE
/// passes over. The passes after this one take those rows for deleted.
public final class VisibleRows {
  private final Segments segments;
  private final Instant now;

  /// Two scans of the same rows are known by their table's identity, and billed once.
  private final IdentityHashMap<Entity.Table, Entity.Table> unexpired = new IdentityHashMap<>();

  public VisibleRows(Segments segments, Instant now) {
    this.segments = segments;
    this.now = now;
  }

  public Relation restrict(Relation relation) {
    if (!(relation instanceof Scan scan)) {
      return Relations.rewriteInputs(relation, this::restrict);
    }
    Entity.Table table =
        unexpired.computeIfAbsent(scan.table(), it -> ExpiredRows.hide(segments, it, now));
    if (scan.share() < 1) {
      table = Masking.sample(segments, table, scan.share(), ThreadLocalRandom.current());
    }
    return new Scan(table, scan.columns(), scan.stored(), 1);
  }
}
