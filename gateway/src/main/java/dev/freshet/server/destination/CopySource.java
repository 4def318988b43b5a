package dev.freshet.server.destination;

import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.ExpiredRows;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableRows;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Positions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// One version of a table that is being copied or extracted.
///
/// @param table with the rows deleted that have expired, or are outside a decorator's partition
/// @param version its dataset's
public record CopySource(Entity.Table table, long version) {
  /// Finds the tables, each dataset at one version.
  public static List<CopySource> find(Catalog catalog, Segments segments, List<Decorated> names) {
    Map<DatasetName, Optional<Dataset>> pinned = new HashMap<>();
    List<CopySource> sources = new ArrayList<>();
    for (Decorated name : names) {
      // `orders@MILLIS` is the table as it was then, and `orders@-MILLIS` that long ago.
      String[] parts = name.table().table().split("@", 2);
      DatasetName datasetName = name.table().dataset();
      Dataset dataset =
          (parts.length == 1
                  ? pinned.computeIfAbsent(datasetName, catalog::dataset)
                  : catalog.dataset(datasetName, time(catalog, parts[1])))
              .orElseThrow(() -> notFound("Dataset " + datasetName));
      Entity entity = dataset.find(parts[0]).orElseThrow(() -> notFound("Table " + name.table()));
      if (!(entity instanceof Entity.Table stored)) {
        throw FreshetException.invalid(
            "Cannot copy or extract " + entity.name() + ", which is a view");
      }
      Entity.Table table = ExpiredRows.hide(segments, stored, catalog.clock().instant());
      var source = new CopySource(table, dataset.version());
      sources.add(name.partition() == null ? source : source.only(name.rows(segments, table)));
    }
    return sources;
  }

  /// The same with just these rows, and no tombstones.
  CopySource only(TableRows rows) {
    Map<DataFile, Positions> masks = new HashMap<>();
    rows.positions()
        .forEach(
            (file, kept) ->
                masks.put(file, Positions.range(0, Math.toIntExact(file.rows())).minus(kept)));
    masks.values().removeIf(Positions::isEmpty);
    return new CopySource(table.withFiles(List.copyOf(rows.positions().keySet()), masks), version);
  }

  /// The moment that a name's decorator gives, or else now.
  static Instant timeOf(Catalog catalog, Decorated name) {
    String[] parts = name.table().table().split("@", 2);
    return parts.length == 1 ? catalog.clock().instant() : time(catalog, parts[1]);
  }

  private static Instant time(Catalog catalog, String text) {
    try {
      long millis = Long.parseLong(text);
      return millis < 0
          ? catalog.clock().instant().plusMillis(millis)
          : Instant.ofEpochMilli(millis);
    } catch (NumberFormatException _) {
      throw FreshetException.invalid(
          "Invalid time decorator @" + text + ": expected milliseconds since 1970, or before now");
    }
  }

  private static FreshetException notFound(String what) {
    return new FreshetException(Reason.NOT_FOUND, "Not found: " + what);
  }
}
