package dev.freshet.server.information;

import dev.freshet.server.history.JobRecords;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.segment.ExpiredRows;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.Entity;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;

/// What one use of a system view describes, and what it may read to do so.
///
/// @param datasets at the versions that the statement sees
record Subject(
    String project,
    List<Dataset> datasets,
    String user,
    Instant now,
    Catalog catalog,
    Segments segments,
    JobRecords jobs) {
  Stream<Entity> entities() {
    return datasets.stream().flatMap(dataset -> dataset.entities().stream());
  }

  Stream<Entity.Table> tables() {
    return entities().filter(Entity.Table.class::isInstance).map(Entity.Table.class::cast);
  }

  /// The table without its expired partitions.
  Entity.Table visible(Entity.Table table) {
    return ExpiredRows.hide(segments, table, now);
  }
}
