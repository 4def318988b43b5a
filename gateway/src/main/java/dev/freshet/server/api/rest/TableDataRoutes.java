package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.destination.Decorated;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.resource.Found;
import dev.freshet.server.resource.SelectedFields;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.ExpiredRows;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableRows;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.vector.Batch;
import java.time.Instant;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// `tabledata.list`. A page token pins the dataset's version, so the pages add up to the table as
/// it was at the first, whatever is written, deleted or compacted meanwhile.
final class TableDataRoutes {
  /// A row, a version, and the time at which partitions count as expired. Java's client also brings
  /// a query's token, which is only a row.
  private static final Pattern TOKEN = Pattern.compile("(\\d{1,18})(?:-(\\d{1,18})-(\\d{1,14}))?");

  private final Catalog catalog;
  private final Segments segments;

  TableDataRoutes(Catalog catalog, Segments segments) {
    this.catalog = catalog;
    this.segments = segments;
  }

  Reply list(Call call) {
    JsonFields options = call.query();
    Decorated name = call.table();
    Dataset dataset = DatasetRoutes.require(catalog, call.dataset());
    Found found = Found.in(dataset, name.table());
    long start = options.count("startIndex", 0);
    long millis = catalog.clock().millis();
    String text = options.text("pageToken", "");
    if (!text.isEmpty()) {
      Matcher token = TOKEN.matcher(text);
      if (!token.matches()) {
        throw options.invalid("pageToken", "the token of the page before");
      }
      start = Long.parseLong(token.group(1));
      if (token.group(2) != null) {
        dataset = pinned(dataset, Long.parseLong(token.group(2)));
        found = Found.in(dataset, name.table());
        millis = Long.parseLong(token.group(3));
      }
    }
    Entity.Table table =
        ExpiredRows.hide(segments, found.table("list the rows of"), Instant.ofEpochMilli(millis));
    TableRows whole = TableRows.of(segments, table);
    TableRows rows = name.partition() == null ? whole : whole.inPartition(name.partition());
    List<TableColumn> columns =
        SelectedFields.ofColumns(table.layout().columns(), options.text("selectedFields", ""));
    List<Batch> page = rows.read(columns, start, options.count("maxResults", Long.MAX_VALUE));

    long end = start + page.stream().mapToLong(Batch::size).sum();
    ObjectNode json =
        Json.object()
            .put("kind", "bigquery#tableDataList")
            .put("etag", table.id() + "/" + dataset.version())
            .put("totalRows", Long.toString(rows.count()));
    if (end < rows.count()) {
      json.put("pageToken", end + "-" + dataset.version() + "-" + millis);
    }
    return RowEncoding.of(options).reply(json, page);
  }

  private Dataset pinned(Dataset newest, long version) {
    return catalog
        .version(newest.name(), version)
        .orElseThrow(
            () ->
                FreshetException.invalid(
                    "Invalid value for pageToken: the table has changed, and the version that the"
                        + " first page read has left the retention window. Start again"));
  }
}
