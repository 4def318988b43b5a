package dev.freshet.storage.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.Times;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/// The next version of a dataset while one commit's changes are applied to it. They are not checked
/// here: a [Transaction] has found them valid.
final class Draft {
  private final DatasetName name;
  private final long timeMillis;
  private final SortedMap<String, Entity> entities;
  private final SortedMap<String, Routine> routines;
  private final Map<String, SenderPosition> positions;
  private final List<TableChange> effects = new ArrayList<>();
  private @Nullable Metadata metadata;
  private Times times;
  private Horizon horizon;

  Draft(Dataset base, long timeMillis) {
    this.name = base.name();
    this.timeMillis = timeMillis;
    this.entities = new TreeMap<>(base.contents().entities());
    this.routines = new TreeMap<>(base.contents().routines());
    this.positions = new HashMap<>(base.positions());
    this.metadata = base.contents().metadata();
    this.times = base.times();
    this.horizon = base.horizon();
  }

  void apply(Change change) {
    switch (change) {
      case Change.CreateDataset create -> {
        metadata = create.metadata();
        times = orNow(create.times());
      }
      case Change.AlterDataset alter -> {
        metadata = alter.metadata();
        times = times.modifiedAt(timeMillis);
      }
      case Change.DropDataset _ -> {
        metadata = null;
        positions.clear();
        routines.clear();
        List.copyOf(entities.keySet()).forEach(this::drop);
      }
      case Change.CreateTable create -> createTable(create);
      case Change.CreateView create -> createView(create);
      case Change.Alter alter -> alter(alter);
      case Change.SetLayout set -> {
        modify(table(set.tableId()).withLayout(set.layout()));
        effects.add(new TableChange.Altered(set.tableId()));
      }
      case Change.Drop drop -> drop(drop.name());
      case Change.Append append ->
          edit(new Change.Edit(append.tableId(), append.files(), Map.of(), false));
      case Change.Edit edit -> edit(edit);
      case Change.Truncate(String tableId) -> {
        modify(table(tableId).withFiles(List.of(), Map.of()));
        effects.add(new TableChange.Reset(tableId));
      }
      case Change.SetOrigin set -> put(table(set.tableId()).withOrigin(set.origin()));
      case Change.SetRoutine set -> routines.compute(set.name(), (_, _) -> set.routine());
      case Change.SetPosition set -> positions.compute(set.sender(), (_, _) -> set.position());
      case Change.SetHorizon set -> horizon = set.horizon();
    }
  }

  /// A live view, which the next change alters.
  Dataset.Contents contents() {
    return new Dataset.Contents(metadata, times, entities, routines, positions, horizon);
  }

  List<TableChange> effects() {
    return List.copyOf(effects);
  }

  private void createTable(Change.CreateTable create) {
    put(
        new Entity.Table(
            create.id(),
            name.table(create.name()),
            create.layout(),
            create.metadata(),
            create.files(),
            Masks.byFile(create.files(), create.masks()),
            orNow(create.times()),
            null));
    effects.add(new TableChange.Reset(create.id()));
  }

  private void createView(Change.CreateView create) {
    put(
        new Entity.View(
            name.table(create.name()),
            create.sql(),
            create.fields(),
            create.defaultDataset(),
            create.metadata(),
            create.namesColumns(),
            orNow(create.times()),
            create.materialized()));
  }

  private void alter(Change.Alter alter) {
    Entity old = requireNonNull(entities.remove(alter.name()));
    modify(old.with(name.table(alter.newName()), alter.metadata(), old.times()));
    if (old instanceof Entity.Table table) {
      effects.add(new TableChange.Altered(table.id()));
    }
  }

  private void drop(String entity) {
    if (entities.remove(entity) instanceof Entity.Table table) {
      effects.add(new TableChange.Reset(table.id()));
    }
  }

  private void edit(Change.Edit edit) {
    Entity.Table table = table(edit.tableId());
    List<DataFile> files = new ArrayList<>(table.files());
    files.addAll(edit.files());
    Map<DataFile, Positions> deleted = Masks.byFile(files, edit.deleted());
    Map<DataFile, Positions> masks =
        deleted.isEmpty() ? table.masks() : new HashMap<>(table.masks());
    List<DataFile> removed = new ArrayList<>();
    deleted.forEach(
        (file, more) -> {
          if (masks.merge(file, more, Positions::union).count() == file.rows()) {
            masks.remove(file);
            removed.add(file);
          }
        });
    files.removeIf(file -> deleted.containsKey(file) && !masks.containsKey(file));
    if (edit.moved()) {
      put(table.withFiles(files, masks));
    } else {
      modify(table.withFiles(files, masks));
    }
    effects.add(new TableChange.Rows(table.id(), edit.files(), deleted, removed, edit.moved()));
  }

  private Entity.Table table(String id) {
    Optional<Entity.Table> table = contents().tableWithId(id);
    return table.orElseThrow();
  }

  private void modify(Entity entity) {
    put(entity.with(entity.name(), entity.metadata(), entity.times().modifiedAt(timeMillis)));
  }

  private void put(Entity entity) {
    entities.put(entity.name().table(), entity);
  }

  private Times orNow(@Nullable Times stored) {
    return requireNonNullElse(stored, new Times(timeMillis, timeMillis));
  }
}
