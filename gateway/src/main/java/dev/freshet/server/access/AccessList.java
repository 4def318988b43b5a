package dev.freshet.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.LoadingCache;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.TableName;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/// A dataset's `access`, as BigQuery's REST API spells it. It is kept with the dataset, so a change
/// holds on every gateway once it commits.
///
/// @param groups by the least role on the whole server that makes a user a member
/// @param views the authorized views, which read the dataset whoever queries them
public record AccessList(
    Map<String, AccessRole> users, Map<AccessRole, AccessRole> groups, Set<TableName> views) {
  private static final AccessList EMPTY = new AccessList(Map.of(), Map.of(), Set.of());
  private static final int MAX_ENTRIES = 2_500;

  /// By the identity of the stored text, which the versions of a dataset share.
  private static final LoadingCache<String, AccessList> PARSED =
      Caffeine.newBuilder()
          .weakKeys()
          .build(extra -> read(new JsonFields(Json.parse(extra.getBytes(UTF_8)), "")));

  static AccessList of(Metadata dataset) {
    String extra = dataset.extra();
    return extra == null ? EMPTY : PARSED.get(extra);
  }

  /// Reads a `Dataset` resource's list, and refuses any entry that would not be enforced.
  public static AccessList read(JsonFields dataset) {
    List<JsonFields> entries = dataset.objects("access");
    if (entries.size() > MAX_ENTRIES) {
      throw dataset.invalid("access", "at most " + MAX_ENTRIES + " entries");
    }
    var list = new AccessList(new HashMap<>(), new HashMap<>(), new HashSet<>());
    for (JsonFields entry : entries) {
      if (entry.has("view")) {
        entry.accept("role");
        list.views.add(view(entry.object("view")));
      } else if (entry.has("userByEmail")) {
        String user = User.checkName(entry.requiredText("userByEmail"));
        list.users.merge(user, role(entry), AccessList::higher);
      } else if (entry.has("specialGroup")) {
        list.groups.merge(group(entry), role(entry), AccessList::higher);
      } else {
        entry.accept("role");
        entry.refuseUnbuilt();
        throw dataset.invalid("access", "a userByEmail, specialGroup or view in each entry");
      }
      entry.refuseUnbuilt();
    }
    return list;
  }

  /// As in BigQuery, a new dataset that comes with no list is its creator's.
  static Metadata ownedBy(User creator, Metadata dataset) {
    if (creator.isAdmin() || !of(dataset).equals(EMPTY)) {
      return dataset;
    }
    String stored = dataset.extra();
    ObjectNode extra = stored == null ? Json.object() : Json.parse(stored.getBytes(UTF_8));
    extra.putArray("access").addObject().put("role", "OWNER").put("userByEmail", creator.name());
    return dataset.withExtra(extra.toString());
  }

  /// The highest role that the list gives a user whose role on the whole server is `everywhere`.
  AccessRole roleOf(String user, AccessRole everywhere) {
    AccessRole role = users.getOrDefault(user, AccessRole.NONE);
    for (Map.Entry<AccessRole, AccessRole> group : groups.entrySet()) {
      if (everywhere.includes(group.getKey())) {
        role = higher(role, group.getValue());
      }
    }
    return role;
  }

  private static AccessRole higher(AccessRole one, AccessRole other) {
    return one.includes(other) ? one : other;
  }

  private static TableName view(JsonFields view) {
    return new DatasetName(view.requiredText("projectId"), view.requiredText("datasetId"))
        .table(view.requiredText("tableId"));
  }

  private static AccessRole role(JsonFields entry) {
    String role = entry.requiredText("role");
    return switch (role) {
      case "READER", "roles/bigquery.dataViewer" -> AccessRole.READER;
      case "WRITER", "roles/bigquery.dataEditor" -> AccessRole.WRITER;
      case "OWNER", "roles/bigquery.dataOwner" -> AccessRole.ADMIN;
      default ->
          throw FreshetException.notImplemented(
              "the role " + role + ". Use READER, WRITER or OWNER");
    };
  }

  private static AccessRole group(JsonFields entry) {
    return switch (entry.requiredText("specialGroup")) {
      case "allAuthenticatedUsers" -> AccessRole.NONE;
      case "projectReaders" -> AccessRole.READER;
      case "projectWriters" -> AccessRole.WRITER;
      case "projectOwners" -> AccessRole.ADMIN;
      default ->
          throw entry.invalid(
              "specialGroup",
              "allAuthenticatedUsers, projectReaders, projectWriters or projectOwners");
    };
  }
}
