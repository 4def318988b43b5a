package dev.freshet.server.export;

import dev.freshet.cluster.membership.Member;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Expr;
import dev.freshet.engine.plan.Settings;
import dev.freshet.engine.plan.Step;
import dev.freshet.server.destination.CopySource;
import dev.freshet.server.destination.Decorated;
import dev.freshet.server.mixer.Mixer;
import dev.freshet.server.mixer.Reporting;
import dev.freshet.server.statement.StagedFiles;
import dev.freshet.sql.planning.PlannedQuery;
import dev.freshet.sql.planning.Planner;
import dev.freshet.sql.relation.ColumnIds;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.relation.Target;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableRows;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.TableColumn;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;

/// Runs extract jobs, which export a table or a partition.
public record Extractor(Catalog catalog, Segments segments, Mixer mixer, Exporter exporter) {
  /// What was exported, and the size of what was read for it.
  public record Extracted(Exporter.Exported exported, long inputBytes) {}

  /// It blocks, and an interrupt cancels it.
  public Extracted extract(Decorated source, ExportRequest request, Instant now) {
    Entity.Table found = CopySource.find(catalog, segments, List.of(source)).getFirst().table();
    // Only queries must filter by partition.
    Entity.Table table =
        found.with(
            found.name(),
            found.metadata().with(Option.REQUIRE_PARTITION_FILTER, null),
            found.times());
    List<TableColumn> stored = table.layout().columns();
    ColumnIds ids = new ColumnIds();
    List<Expr.Column> columns =
        Lists.map(stored, column -> ids.create(column.name(), column.type()));
    var scan = new Relation.Scan(table, columns, stored, 1);
    Query rows = new Query(scan, columns, Lists.map(stored, TableColumn::field), ids);
    Exporter.Exported exported =
        exporter.export(request, rows.fields(), now, step -> run(rows, step, now));
    return new Extracted(exported, TableRows.of(segments, table).logicalBytes());
  }

  private List<DataFile> run(Query rows, Step.Export step, Instant now) {
    List<Member> shards = mixer.shards();
    var target = new Target(Environment.of(ZoneOffset.UTC, now), shards.size(), Settings.DEFAULT);
    PlannedQuery plan = new Planner(segments).planWrite(rows, step, target);
    StagedFiles files = new StagedFiles(segments.store()); // The exporter deletes them.
    files.collect(mixer.run(plan, shards, Reporting.NONE));
    return files.files();
  }
}
