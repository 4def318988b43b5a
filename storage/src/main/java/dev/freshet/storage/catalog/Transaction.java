package dev.freshet.storage.catalog;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;

/// Changes to one dataset that commit together or not at all. It reads its own writes.
public final class Transaction {
  private final List<Change> changes = new ArrayList<>();
  private Dataset dataset;

  Transaction(Dataset dataset) {
    this.dataset = dataset;
  }

  public boolean exists() {
    return dataset.exists();
  }

  public Optional<Entity> find(String name) {
    return dataset.find(name);
  }

  public void createDataset(Metadata metadata) {
    Names.checkDataset(dataset.name());
    if (exists()) {
      throw new FreshetException(Reason.DUPLICATE, "Already Exists: Dataset " + dataset.name());
    }
    add(new Change.CreateDataset(metadata));
  }

  /// Drops the dataset, which must be empty unless `cascade`.
  public void dropDataset(boolean cascade) {
    requireDataset();
    if (!cascade && !dataset.entities().isEmpty()) {
      throw new FreshetException(
          Reason.RESOURCE_IN_USE, "Dataset " + dataset.name() + " is still in use");
    }
    add(new Change.DropDataset());
  }

  public Entity.Table createTable(String name, Layout layout, Metadata metadata) {
    requireFree(name);
    Names.checkColumns(layout.columns());
    Change.CreateTable create =
        new Change.CreateTable(UUID.randomUUID().toString(), name, layout, metadata, List.of());
    add(create);
    return create.toTable(dataset.name());
  }

  public void createView(Entity.View view) {
    if (!view.name().dataset().equals(dataset.name())) {
      throw new IllegalArgumentException(view.name() + " is not in " + dataset.name());
    }
    requireFree(view.name().table());
    add(Change.CreateView.of(view));
  }

  /// Drops a table or a view.
  public void drop(String name) {
    requireDataset();
    if (find(name).isEmpty()) {
      throw new FreshetException(
          Reason.NOT_FOUND, "Not found: Table " + dataset.name().table(name));
    }
    add(new Change.Drop(name));
  }

  /// Adds durable files to a table. Going by id, rows never land in a table that replaced theirs.
  public void append(String tableId, List<DataFile> files) {
    requireDataset();
    if (dataset.tableWithId(tableId).isEmpty()) {
      throw new FreshetException(
          Reason.NOT_FOUND,
          "Not found: the table in "
              + dataset.name()
              + " was dropped or replaced during the write");
    }
    if (!files.isEmpty()) {
      add(new Change.Append(tableId, List.copyOf(files)));
    }
  }

  List<Change> changes() {
    return List.copyOf(changes);
  }

  private void add(Change change) {
    dataset = dataset.apply(List.of(change), dataset.version());
    changes.add(change);
  }

  private void requireDataset() {
    if (!exists()) {
      throw new FreshetException(Reason.NOT_FOUND, "Not found: Dataset " + dataset.name());
    }
  }

  private void requireFree(String name) {
    requireDataset();
    Names.checkTable(name);
    if (find(name).isPresent()) {
      throw new FreshetException(
          Reason.DUPLICATE, "Already Exists: Table " + dataset.name().table(name));
    }
  }
}
