package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.destination.Decorated;
import dev.freshet.server.job.JobService;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.json.RestSchema;
import dev.freshet.server.resource.Found;
import dev.freshet.server.resource.SelectedFields;
import dev.freshet.server.resource.TableEditor;
import dev.freshet.server.resource.TableResource;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.segment.ExpiredRows;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableRows;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableName;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// The `tables` methods.
final class TableRoutes {
  private final Catalog catalog;
  private final Segments segments;
  private final TableEditor editor;

  TableRoutes(Catalog catalog, Segments segments, JobService jobs) {
    this.catalog = catalog;
    this.segments = segments;
    this.editor = new TableEditor(catalog, segments, jobs);
  }

  Reply list(Call call) {
    List<Entity> all = DatasetRoutes.require(catalog, call.dataset()).entities();
    ObjectNode page =
        ListPage.of(call.query(), "bigquery#tableList", "tables")
            .fill(all, entity -> entity.name().table(), TableResource::brief);
    return Reply.json(page.put("totalItems", all.size()));
  }

  Reply get(Call call) {
    Decorated name = call.table();
    Found found = Found.in(DatasetRoutes.require(catalog, call.dataset()), name.table());
    return reply(call, found, name.partition());
  }

  Reply insert(Call call) throws IOException {
    return reply(call, editor.create(call.user(), call.dataset(), call.json()), null);
  }

  Reply patch(Call call) throws IOException {
    return reply(
        call, editor.edit(call.user(), wholeTable(call), call.edit(call.json(), true)), null);
  }

  Reply update(Call call) throws IOException {
    return reply(
        call, editor.edit(call.user(), wholeTable(call), call.edit(call.json(), false)), null);
  }

  Reply delete(Call call) {
    Decorated name = call.table();
    String partition = name.partition();
    return catalog.update(
        call.dataset(),
        dataset -> {
          if (partition == null) {
            dataset.drop(name.table().table());
          } else {
            Entity.Table table = Found.in(dataset, name.table()).table("delete a partition of");
            dataset.delete(
                table.id(), TableRows.of(segments, table).inPartition(partition).positions());
          }
          return Reply.NO_CONTENT;
        });
  }

  private Found wholeTable(Call call) {
    Decorated name = call.table();
    if (name.partition() != null) {
      throw FreshetException.invalid("Cannot change one partition of " + name.table());
    }
    return Found.in(DatasetRoutes.require(catalog, call.dataset()), name.table());
  }

  private Reply reply(Call call, Found found, @Nullable String partition) {
    JsonFields options = call.query();
    TableName name = found.entity().name();
    ObjectNode json = found.toJson().put("selfLink", call.link(name));
    String selection = options.text("selectedFields", "");
    json.set(
        "schema",
        RestSchema.toJson(SelectedFields.of(TableResource.fields(found.entity()), selection)));
    if (partition != null) {
      TableRows rows = unexpired(found.table("get a partition of"));
      TableResource.putSizes(json, rows.inPartition(partition));
      json.put("id", name + "$" + partition)
          .withObjectProperty("tableReference")
          .put("tableId", name.table() + "$" + partition);
    } else if (!(found.entity() instanceof Entity.Table table)) {
      TableResource.putSizes(json, 0, 0);
    } else if (!options.text("view", "").equals("BASIC")) {
      TableResource.putSizes(json, unexpired(table));
    }
    return Reply.json(json);
  }

  private TableRows unexpired(Entity.Table table) {
    return TableRows.of(segments, ExpiredRows.hide(segments, table, catalog.clock().instant()));
  }
}
