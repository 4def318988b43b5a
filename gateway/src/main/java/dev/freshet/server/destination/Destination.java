package dev.freshet.server.destination;

import dev.freshet.server.destination.DestinationOptions.WriteDisposition;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Conflict;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.ExpiredRows;
import dev.freshet.storage.segment.PartitionIds;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.ColumnRounding;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Partitioning;
import dev.freshet.storage.table.SchemaChanges;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The table that a job writes, as it was when the job began, and the rules for writing to it.
public record Destination(
    Segments segments,
    DestinationOptions options,
    Metadata ofDataset,
    Entity.@Nullable Table existing) {
  public static Destination find(Catalog catalog, Segments segments, DestinationOptions options) {
    TableName name = options.table();
    Dataset dataset =
        catalog.dataset(name.dataset()).orElseThrow(() -> notFound("Dataset " + name.dataset()));
    Entity.Table existing =
        check(segments, options, dataset.find(name.table()), catalog.clock().instant());
    return new Destination(segments, options, dataset.metadata(), existing);
  }

  private static Entity.@Nullable Table check(
      Segments segments, DestinationOptions options, Optional<Entity> entity, Instant now) {
    TableName name = options.table();
    if (entity.isEmpty()) {
      if (!options.mayCreate()) {
        throw notFound("Table " + name);
      }
      return null;
    }
    if (!(entity.get() instanceof Entity.Table table)) {
      throw FreshetException.invalid("Cannot write to " + name + ", which is a view");
    }
    table.writable();
    if (options.disposition() == WriteDisposition.WRITE_EMPTY
        && options.name().rows(segments, ExpiredRows.hide(segments, table, now)).count() > 0) {
      throw new FreshetException(
          Reason.DUPLICATE, "Already Exists: Table " + options.name().spelled());
    }
    return table;
  }

  private static FreshetException notFound(String what) {
    return new FreshetException(Reason.NOT_FOUND, "Not found: " + what);
  }

  /// Whether rows must fit the columns that the table has.
  public boolean keepsSchema() {
    return existing != null && !redefines(existing);
  }

  /// Whether rows that the table has may stay beside the job's.
  boolean keepsRows() {
    return keepsSchema()
        && (options.disposition() == WriteDisposition.WRITE_APPEND || options.partition() != null);
  }

  /// A table that was made with no schema takes that of its first write.
  private boolean redefines(Entity.Table table) {
    return options.redefines() || table.layout().columns().isEmpty();
  }

  /// The columns that the table has now, or none if there is no table.
  public List<Field> existingFields() {
    return existing == null ? List.of() : fieldsOf(existing.layout());
  }

  public static List<Field> fieldsOf(Layout layout) {
    return layout.columns().stream().map(TableColumn::field).toList();
  }

  /// The layout to write rows in that have the columns `incoming`. The caller matches those to the
  /// layout's by name, in any letter case, and fills the others.
  public Layout layout(List<Field> incoming) {
    Layout layout = rounded(arrange(incoming));
    options.name().rows(segments, tableOf(layout, List.of())); // It refuses a wrong decorator.
    return layout;
  }

  private Layout rounded(Layout layout) {
    if (existing != null && keepsSchema()) {
      return ColumnRounding.fillIn(layout, existing.metadata(), existing.layout().nextColumnId());
    }
    Metadata table = options.over(existing == null ? Metadata.NONE : existing.metadata());
    return ColumnRounding.fillIn(layout, ColumnRounding.inherited(table, ofDataset), 0);
  }

  private Layout arrange(List<Field> incoming) {
    Arrangement asked = options.arrangement();
    if (existing == null) {
      return asked.layout(incoming);
    }
    Arrangement present = Arrangement.of(existing.layout());
    if (redefines(existing)) {
      return asked.orElse(present).layout(incoming);
    }
    if (!Arrangement.of(asked.orElse(present).layout(existingFields())).equals(present)) {
      throw FreshetException.invalid(
          "Incompatible table partitioning or clustering: "
              + options.table()
              + " has another. Leave it out, or replace the table");
    }
    return new SchemaUpdates(options.table(), options.schemaUpdates())
        .apply(existing.layout(), incoming);
  }

  /// The `_PARTITIONTIME` that the rows must be given, if a decorator sets one.
  public Optional<Instant> ingestionTime(Layout layout) {
    Partitioning partitioning = layout.partitioning();
    return Optional.ofNullable(options.partition())
        .filter(id -> partitioning != null && partitioning.byIngestionTime() && !id.startsWith("_"))
        .map(id -> PartitionIds.startTime(id).toInstant(ZoneOffset.UTC));
  }

  /// Creates, replaces or appends, by what the table has become while the files were written.
  public void commit(Transaction transaction, Layout layout, List<DataFile> files) {
    requireInPartition(tableOf(layout, files));
    try {
      transaction.append(open(transaction, layout, Metadata.NONE), layout, files);
    } catch (Conflict _) {
      throw changed();
    }
  }

  /// Readies the table for rows in `layout`, and returns its id.
  ///
  /// @param inherited a new table's metadata, under what the options set
  String open(Transaction transaction, Layout layout, Metadata inherited) {
    String name = options.table().table();
    Entity.Table table =
        check(
            segments,
            options,
            transaction.find(name),
            Instant.ofEpochMilli(transaction.timeMillis()));
    if (table == null) {
      return create(transaction, layout, inherited);
    }
    if (redefines(table)) {
      transaction.drop(name);
      return create(transaction, layout, table.metadata());
    }
    if (options.disposition() == WriteDisposition.WRITE_TRUNCATE
        || options.disposition() == WriteDisposition.WRITE_TRUNCATE_DATA) {
      if (options.partition() == null) {
        transaction.truncate(table.id());
      } else {
        transaction.delete(table.id(), options.name().rows(segments, table).positions());
      }
    }
    if (!table.layout().equals(layout)) {
      reconcile(transaction, table, layout);
    }
    return table.id();
  }

  private String create(Transaction transaction, Layout layout, Metadata inherited) {
    Metadata metadata = options.over(inherited);
    SchemaChanges.checkOptions(layout, metadata);
    return transaction.createTable(options.table().table(), layout, metadata).id();
  }

  /// The job's own change of columns goes ahead only if nobody else has made one.
  private void reconcile(Transaction transaction, Entity.Table table, Layout layout) {
    if (existing == null || !existing.id().equals(table.id())) {
      throw changed();
    }
    if (existing.layout().equals(table.layout())) {
      transaction.setLayout(table.id(), layout);
    } else if (!existing.layout().equals(layout) || options.partition() != null) {
      throw changed();
    }
  }

  void requireInPartition(Entity.Table written) {
    long outside = written.liveRows() - options.name().rows(segments, written).count();
    if (options.partition() != null && outside > 0) {
      throw FreshetException.invalid(
          "Some rows belong to other partitions than the destination partition %s: %s of %s"
              .formatted(options.partition(), outside, written.liveRows()));
    }
  }

  Entity.Table tableOf(Layout layout, List<DataFile> files) {
    return new Entity.Table("", options.table(), layout, Metadata.NONE, files);
  }

  FreshetException changed() {
    return FreshetException.invalid(
        "Table " + options.table() + " got other columns during the job. Nothing was written");
  }
}
