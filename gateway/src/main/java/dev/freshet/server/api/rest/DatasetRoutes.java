package dev.freshet.server.api.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.access.AccessRole;
import dev.freshet.server.access.Permissions;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.resource.DatasetResource;
import dev.freshet.server.resource.Edit;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Times;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/// The `datasets` methods, and the lists of what holds datasets and of what they hold.
final class DatasetRoutes {
  private final Catalog catalog;

  DatasetRoutes(Catalog catalog) {
    this.catalog = catalog;
  }

  static Dataset require(Catalog catalog, DatasetName name) {
    return catalog
        .dataset(name)
        .orElseThrow(() -> new FreshetException(Reason.NOT_FOUND, "Not found: Dataset " + name));
  }

  Reply listProjects(Call call) {
    List<String> projects =
        call.user().role().includes(AccessRole.READER)
            ? catalog.projects()
            : catalog.everCreated().stream()
                .filter(name -> call.permissions().allows(AccessRole.READER, name))
                .map(DatasetName::project)
                .distinct()
                .toList();
    ObjectNode page =
        ListPage.of(call.query(), "bigquery#projectList", "projects")
            .fill(projects, id -> id, DatasetRoutes::project);
    return Reply.json(page.put("totalItems", projects.size()));
  }

  private static ObjectNode project(String id) {
    ObjectNode json =
        Json.object().put("kind", "bigquery#project").put("id", id).put("friendlyName", id);
    // Python's client needs a number, which Freshet's projects do not otherwise have.
    json.put("numericId", Integer.toUnsignedString(id.hashCode()));
    json.putObject("projectReference").put("projectId", id);
    return json;
  }

  /// Freshet has neither routines nor models, so a dataset that exists has none.
  Reply listNothing(Call call) {
    require(catalog, call.dataset());
    return Reply.json(Json.object());
  }

  Reply list(Call call) {
    JsonFields options = call.query();
    boolean hiddenToo = options.flag("all", false);
    Predicate<Map<String, String>> filter = labelFilter(options);
    List<DatasetResource> datasets =
        catalog.datasets(call.project()).stream()
            .filter(dataset -> call.permissions().allows(AccessRole.READER, dataset.name()))
            .filter(dataset -> hiddenToo || !dataset.name().dataset().startsWith("_"))
            .filter(dataset -> filter.test(dataset.metadata().labels()))
            .map(DatasetResource::of)
            .toList();
    return Reply.json(
        ListPage.of(options, "bigquery#datasetList", "datasets")
            .fill(datasets, dataset -> dataset.name().dataset(), DatasetResource::toBriefJson));
  }

  /// Reads terms such as `labels.team:data labels.live`, all of which must hold.
  private static Predicate<Map<String, String>> labelFilter(JsonFields options) {
    String prefix = "labels.";
    Predicate<Map<String, String>> filter = _ -> true;
    for (String term : options.text("filter", "").split("\\s+", 0)) {
      if (term.startsWith(prefix)) {
        String[] label = term.substring(prefix.length()).split(":", 2);
        boolean anyValue = label.length == 1 || label[1].equals("*");
        filter =
            filter.and(
                all -> anyValue ? all.containsKey(label[0]) : label[1].equals(all.get(label[0])));
      } else if (!term.isEmpty()) {
        throw options.invalid("filter", "terms like labels.KEY or labels.KEY:VALUE, not " + term);
      }
    }
    return filter;
  }

  Reply get(Call call) {
    return reply(call, DatasetResource.of(require(catalog, call.dataset())));
  }

  Reply insert(Call call) throws IOException {
    var json = new JsonFields(call.json(), "");
    DatasetName name = DatasetResource.name(json.object("datasetReference"), call.project());
    call.permissions().requireMayTryToCreate(name);
    Metadata metadata = DatasetResource.read(json);
    return catalog.update(
        name,
        dataset -> {
          Permissions.create(call.user(), name, dataset, metadata);
          var now = new Times(dataset.timeMillis(), dataset.timeMillis());
          return reply(call, new DatasetResource(name, dataset.metadata(), now));
        });
  }

  Reply patch(Call call) throws IOException {
    return edit(call, true);
  }

  Reply update(Call call) throws IOException {
    return edit(call, false);
  }

  private Reply edit(Call call, boolean isPatch) throws IOException {
    DatasetName name = call.dataset();
    ObjectNode request = call.json();
    String mode = call.query().text("updateMode", "UPDATE_FULL");
    return catalog.update(
        name,
        dataset -> {
          var current = new DatasetResource(name, dataset.metadata(), dataset.base().times());
          Edit edit =
              switch (mode) {
                case "UPDATE_FULL", "UPDATE_MODE_UNSPECIFIED" -> call.edit(request, isPatch);
                case "UPDATE_ACL" -> call.edit(request.deepCopy().retain("access"), true);
                case "UPDATE_METADATA" ->
                    call.edit(
                        request.deepCopy().set("access", current.toJson().get("access")), isPatch);
                default ->
                    throw call.query()
                        .invalid("updateMode", "UPDATE_FULL, UPDATE_METADATA or UPDATE_ACL");
              };
          dataset.setDatasetMetadata(current.edited(edit));
          Times times = current.times().modifiedAt(dataset.timeMillis());
          return reply(call, new DatasetResource(name, dataset.metadata(), times));
        });
  }

  Reply delete(Call call) {
    boolean cascade = call.query().flag("deleteContents", false);
    return catalog.update(
        call.dataset(),
        dataset -> {
          dataset.dropDataset(cascade);
          return Reply.NO_CONTENT;
        });
  }

  private static Reply reply(Call call, DatasetResource dataset) {
    return Reply.json(dataset.toJson().put("selfLink", call.link(dataset.name())));
  }
}
