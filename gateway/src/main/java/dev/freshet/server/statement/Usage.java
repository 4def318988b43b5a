package dev.freshet.server.statement;

import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Relations;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.TableName;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/// What a script has used so far, held against its limit. One thread uses it at a time.
public final class Usage {
  private final long maxBytes;
  private final Set<TableName> tables = new LinkedHashSet<>();
  private long bytes;

  public Usage(long maxBytes) {
    this.maxBytes = maxBytes;
  }

  /// Refuses a plan, before it reads anything, if it would pass the limit.
  void afford(PlannedQuery plan) {
    long needed = bytes + plan.bytesProcessed();
    if (needed > maxBytes) {
      throw new FreshetException(
          Reason.BYTES_BILLED_LIMIT_EXCEEDED,
          "Query exceeded limit for bytes billed: %s. %s or higher required."
              .formatted(maxBytes, needed));
    }
  }

  /// Counts a statement that has ended.
  public void spend(PlannedQuery plan) {
    bytes += plan.bytesProcessed();
  }

  void refer(Relation relation) {
    if (relation instanceof Relation.Scan scan) {
      refer(scan.table().name());
    }
    Relations.inputs(relation).forEach(this::refer);
  }

  public void refer(TableName table) {
    tables.add(table);
  }

  /// The tables that its statements read or change, also through views.
  public List<TableName> tables() {
    return List.copyOf(tables);
  }
}
