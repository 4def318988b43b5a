package dev.freshet.storage.catalog;

import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Metadata;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// One version of a dataset. It never changes, so a query that holds it has a snapshot.
public final class Dataset {
  private final DatasetName name;
  private final long version;
  private final @Nullable Metadata metadata;
  private final SortedMap<String, Entity> entities;

  /// A dataset that is not yet created, or was dropped, has no metadata.
  Dataset(
      DatasetName name,
      long version,
      @Nullable Metadata metadata,
      SortedMap<String, Entity> entities) {
    this.name = name;
    this.version = version;
    this.metadata = metadata;
    this.entities = entities;
  }

  static Dataset absent(DatasetName name, long version) {
    return new Dataset(name, version, null, new TreeMap<>());
  }

  public DatasetName name() {
    return name;
  }

  /// The number of the last log entry in it. It keeps rising when a dataset is dropped and remade.
  public long version() {
    return version;
  }

  public Metadata metadata() {
    return Objects.requireNonNull(metadata);
  }

  /// The table or view with exactly this name.
  public Optional<Entity> find(String table) {
    return Optional.ofNullable(entities.get(table));
  }

  /// The tables and views, by name.
  public List<Entity> entities() {
    return List.copyOf(entities.values());
  }

  boolean exists() {
    return metadata != null;
  }

  Optional<Entity.Table> tableWithId(String id) {
    for (Entity entity : entities.values()) {
      if (entity instanceof Entity.Table table && table.id().equals(id)) {
        return Optional.of(table);
      }
    }
    return Optional.empty();
  }

  /// The dataset after changes that a [Transaction] has found valid.
  Dataset apply(List<Change> changes, long newVersion) {
    Metadata newMetadata = metadata;
    SortedMap<String, Entity> changed = new TreeMap<>(entities);
    for (Change change : changes) {
      switch (change) {
        case Change.CreateDataset create -> newMetadata = create.metadata();
        case Change.DropDataset _ -> {
          newMetadata = null;
          changed.clear();
        }
        case Change.CreateTable create -> changed.put(create.name(), create.toTable(name));
        case Change.CreateView create -> changed.put(create.name(), create.toView(name));
        case Change.Drop drop -> changed.remove(drop.name());
        case Change.Append append -> changed.replaceAll((_, entity) -> append.applyTo(entity));
      }
    }
    return new Dataset(name, newVersion, newMetadata, changed);
  }

  /// The changes that make this dataset from nothing.
  List<Change> asChanges() {
    List<Change> changes = new ArrayList<>();
    if (metadata != null) {
      changes.add(new Change.CreateDataset(metadata));
    }
    for (Entity entity : entities.values()) {
      changes.add(
          switch (entity) {
            case Entity.Table table -> Change.CreateTable.of(table);
            case Entity.View view -> Change.CreateView.of(view);
          });
    }
    return changes;
  }
}
