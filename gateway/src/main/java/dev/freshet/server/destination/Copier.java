package dev.freshet.server.destination;

import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Conflict;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.segment.TableRows;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Origin;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Runs copy jobs. A table that a copy makes has its first source's layout, key included.
///
/// Within a dataset, such a table shares that source's files. Other files that have the
/// destination's layout are duplicated with their masks, and only the rest are decoded.
public record Copier(Catalog catalog, Segments segments) {
  /// What a copy committed.
  public record Copied(long rows, long logicalBytes) {}

  /// Copies all or nothing. It blocks, and an interrupt before the commit cancels it.
  public Copied copy(CopyRequest request) {
    List<CopySource> sources = CopySource.find(catalog, segments, request.sources());
    Destination destination = Destination.find(catalog, segments, request.destination());
    Origin origin = origin(request, sources.getFirst().table(), destination);
    Layout layout = layout(destination, sources);
    if (sources.size() > 1 || destination.keepsRows()) {
      // One table's tombstones say nothing of another's keys.
      sources = sources.stream().map(s -> s.only(TableRows.of(segments, s.table()))).toList();
    }
    CopySource first = sources.getFirst();
    var copies = new CopiedFiles(destination, layout);
    boolean shares =
        !destination.keepsSchema()
            && copies.fits(first.table())
            && first.table().name().dataset().equals(request.destination().table().dataset());
    List<TableRows> rows = sources.stream().map(s -> TableRows.of(segments, s.table())).toList();
    var copied =
        new Copied(
            rows.stream().mapToLong(TableRows::count).sum(),
            rows.stream().mapToLong(TableRows::logicalBytes).sum());
    try {
      sources.subList(shares ? 1 : 0, sources.size()).forEach(source -> copies.add(source.table()));
      destination.requireInPartition(copies.table());
      if (shares) {
        destination.requireInPartition(first.table());
      }
      commit(destination, first, shares, copies.table(), origin);
    } catch (FreshetException failure) {
      if (failure.reason() != Reason.BACKEND_ERROR) {
        copies.discard();
      }
      throw failure;
    }
    return copied;
  }

  private @Nullable Origin origin(
      CopyRequest request, Entity.Table source, Destination destination) {
    if (request.operation() == CopyRequest.Operation.RESTORE) {
      source.require(Entity.Kind.SNAPSHOT_TABLE, "restore");
    }
    if (request.operation() == CopyRequest.Operation.COPY
        || request.operation() == CopyRequest.Operation.RESTORE) {
      return null;
    }
    Instant time = CopySource.timeOf(catalog, request.sources().getFirst());
    var origin =
        new Origin(
            Origin.Kind.valueOf(request.operation().name()), source.name(), time.toEpochMilli());
    requireRoom(destination, origin, destination.existing() != null);
    return origin;
  }

  /// A clone is a new table or replaces one, and a snapshot is always new.
  private static void requireRoom(Destination destination, Origin origin, boolean taken) {
    if (taken && (origin.kind() == Origin.Kind.SNAPSHOT || !destination.options().redefines())) {
      throw new FreshetException(
          Reason.DUPLICATE, "Already Exists: Table " + destination.options().table());
    }
  }

  private static Layout layout(Destination destination, List<CopySource> sources) {
    Entity.Table first = sources.getFirst().table();
    Layout layout =
        destination.keepsSchema()
            ? destination.layout(Destination.fieldsOf(first.layout()))
            : first.layout();
    for (CopySource source : sources) {
      List<Field> fields = Destination.fieldsOf(source.table().layout());
      new SchemaUpdates(destination.options().table(), Set.of()).apply(layout, fields);
    }
    destination.requireInPartition(destination.tableOf(layout, List.of()));
    return layout;
  }

  private void commit(
      Destination destination,
      CopySource first,
      boolean shares,
      Entity.Table copies,
      @Nullable Origin origin) {
    Metadata inherited = first.table().metadata().with(Option.EXPIRATION_MILLIS, null);
    try {
      catalog.update(
          copies.name().dataset(),
          transaction -> {
            if (origin != null) {
              requireRoom(destination, origin, transaction.find(copies.name().table()).isPresent());
            }
            String id = destination.open(transaction, copies.layout(), inherited);
            if (shares) {
              transaction.share(id, first.table(), first.version());
            }
            transaction.append(id, copies.layout(), copies.files());
            transaction.delete(id, copies.masks());
            if (origin != null) {
              transaction.setOrigin(id, origin);
            }
            return id;
          });
    } catch (Conflict _) {
      throw destination.changed();
    }
  }
}
