package dev.freshet.sql.planning;

import dev.freshet.engine.plan.QueryPlan;
import dev.freshet.engine.plan.Split;
import java.util.List;
import java.util.Map;

/// A query ready for the mixer.
///
/// @param splits by stage id, for the stages that read any
/// @param bytesProcessed BigQuery's logical size of the columns and partitions needed
public record PlannedQuery(
    QueryPlan plan,
    Map<Integer, List<Split>> splits,
    long bytesProcessed,
    int partitionsScanned,
    int partitionsTotal) {}
