package dev.freshet.storage.catalog;

import static java.util.Objects.requireNonNull;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.ColumnRounding;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Origin;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.StoreKeys;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.Times;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/// Changes to one dataset that commit together or not at all. It reads its own writes.
///
/// Rows are written by table id, so they never land in a table that replaced theirs.
public final class Transaction {
  private final Dataset base;
  private final DatasetName name;
  private final long timeMillis;
  private final LongFunction<Optional<List<TableChange>>> changesSince;
  private final Draft draft;
  private final List<Change> changes = new ArrayList<>();

  /// Every commit first drops what has expired, but that alone is no reason to commit.
  private int incidentalChanges;

  Transaction(
      Dataset base, long timeMillis, LongFunction<Optional<List<TableChange>>> changesSince) {
    this.base = base;
    this.name = base.name();
    this.timeMillis = timeMillis;
    this.changesSince = changesSince;
    this.draft = new Draft(base, timeMillis);
    base.expiredAt(timeMillis).forEach(expired -> add(new Change.Drop(expired)));
    incidentalChanges = changes.size();
  }

  /// The version that this builds on. If it commits, it makes the next.
  public Dataset base() {
    return base.seenAt(timeMillis);
  }

  /// The time that the commit will have.
  public long timeMillis() {
    return timeMillis;
  }

  public boolean exists() {
    return draft.contents().metadata() != null;
  }

  /// The dataset's own.
  public Metadata metadata() {
    requireDataset();
    return requireNonNull(draft.contents().metadata());
  }

  public Optional<Entity> find(String entity) {
    return Optional.ofNullable(draft.contents().entities().get(entity));
  }

  /// The table as this transaction has left it, unless it was dropped or replaced.
  public Entity.Table table(String tableId) {
    requireDataset();
    return draft
        .contents()
        .tableWithId(tableId)
        .orElseThrow(
            () ->
                new FreshetException(
                    Reason.NOT_FOUND,
                    "Not found: the table in "
                        + name
                        + " was dropped or replaced during the write"));
  }

  public void createDataset(Metadata metadata) {
    Names.checkDataset(name);
    if (exists()) {
      throw new FreshetException(Reason.DUPLICATE, "Already Exists: Dataset " + name);
    }
    add(new Change.CreateDataset(Options.checked(metadata), null));
  }

  public void setDatasetMetadata(Metadata metadata) {
    requireDataset();
    add(new Change.AlterDataset(Options.checked(metadata)));
  }

  /// Drops the dataset, which must be empty unless `cascade`.
  public void dropDataset(boolean cascade) {
    requireDataset();
    if (!cascade
        && !(draft.contents().entities().isEmpty() && draft.contents().routines().isEmpty())) {
      throw new FreshetException(Reason.RESOURCE_IN_USE, "Dataset " + name + " is still in use");
    }
    add(new Change.DropDataset());
  }

  /// The dataset's default expirations apply, where `metadata` has none.
  public Entity.Table createTable(String table, Layout layout, Metadata metadata) {
    requireFree(table);
    Layouts.check(layout);
    return addTable(table, layout, metadata);
  }

  /// A table for a query's result, whose columns may have any names that a query can give.
  public Entity.Table createResultTable(
      String table, List<TableColumn> columns, Metadata metadata) {
    requireFree(table);
    return addTable(table, new Layout(columns, null, List.of()), metadata);
  }

  private Entity.Table addTable(String table, Layout layout, Metadata metadata) {
    Metadata full =
        Options.withDefaults(
            ColumnRounding.inherited(metadata, metadata()),
            metadata(),
            layout.partitioning(),
            timeMillis);
    String id = UUID.randomUUID().toString();
    add(
        new Change.CreateTable(
            id, table, ColumnRounding.fillIn(layout, full, 0), full, List.of(), Map.of(), null));
    return table(id);
  }

  public void createView(Entity.View view) {
    requireFree(view.name().table());
    putView(
        view,
        Options.withDefaults(view.metadata(), metadata(), null, timeMillis),
        new Times(timeMillis, timeMillis));
  }

  /// Redefines a view that exists, which keeps its time of creation.
  public void updateView(Entity.View view) {
    if (!(require(view.name().table()) instanceof Entity.View old)) {
      throw FreshetException.invalid(view.name() + " is not a view");
    }
    putView(view, Options.checked(view.metadata()), old.times().modifiedAt(timeMillis));
  }

  /// Marks a table that has just been filled. A snapshot can then change only its name and options.
  public void setOrigin(String tableId, Origin origin) {
    Entity.Table table = table(tableId).writable();
    if (origin.kind() == Origin.Kind.SNAPSHOT) {
      setMetadata(
          table.name().table(), table.metadata().with(Option.PARTITION_EXPIRATION_MILLIS, null));
    }
    add(new Change.SetOrigin(tableId, origin));
  }

  public Optional<Routine> routine(String routine) {
    return Optional.ofNullable(draft.contents().routines().get(routine));
  }

  /// Creates or replaces a routine, and returns it with its times. It is new unless it has some.
  public Routine putRoutine(Routine routine) {
    requireDataset();
    Names.checkRoutine(routine.name().table());
    Times old = routine.times();
    Routine stored =
        routine.with(
            old.equals(Times.NONE)
                ? new Times(timeMillis, timeMillis)
                : old.modifiedAt(timeMillis));
    add(new Change.SetRoutine(routine.name().table(), stored));
    return stored;
  }

  public void dropRoutine(String routine) {
    requireDataset();
    if (routine(routine).isEmpty()) {
      throw Routine.notFound(name.table(routine));
    }
    add(new Change.SetRoutine(routine, null));
  }

  /// Drops a table or a view.
  public void drop(String entity) {
    require(entity);
    add(new Change.Drop(entity));
  }

  public void rename(String entity, String newName) {
    Metadata metadata = require(entity).metadata();
    requireFree(newName);
    add(new Change.Alter(entity, newName, metadata));
  }

  /// Sets the metadata of a table or a view.
  public void setMetadata(String entity, Metadata metadata) {
    if (require(entity) instanceof Entity.Table table
        && metadata.option(Option.PARTITION_EXPIRATION_MILLIS).isPresent()) {
      table.writable();
    }
    add(new Change.Alter(entity, entity, Options.checked(metadata)));
  }

  /// Takes effect at once, and rewrites nothing. The caller sees to it that old files can be read
  /// under the new layout, or truncates the table first.
  public void setLayout(String tableId, Layout layout) {
    Entity.Table table = table(tableId).writable();
    Layout next = ColumnRounding.fillIn(layout, table.metadata(), table.layout().nextColumnId());
    add(new Change.SetLayout(tableId, Layouts.succeeding(table, next)));
    if (!layout.primaryKey().equals(table.layout().primaryKey())) {
      // Under another key, a tombstone would stand for rows that nobody deleted.
      Map<DataFile, Positions> tombstones = new HashMap<>();
      table.files().forEach(file -> tombstones.put(file, file.liveTombstones(table.deleted(file))));
      edit(table, List.of(), tombstones, true);
    }
  }

  /// Removes every row and tombstone.
  public void truncate(String tableId) {
    table(tableId).writable();
    add(new Change.Truncate(tableId));
  }

  /// Adds new, durable files that were written under the layout which the table has now.
  public void append(String tableId, List<DataFile> files) {
    append(tableId, table(tableId).layout(), files);
  }

  /// Adds new, durable files.
  ///
  /// @throws Conflict if the table's layout has changed so that they do not fit
  public void append(String tableId, Layout writtenUnder, List<DataFile> files) {
    Layouts.requireFit(writtenUnder, table(tableId).writable());
    requireNotAbandoned(files);
    if (!files.isEmpty()) {
      add(new Change.Append(tableId, List.copyOf(files)));
    }
  }

  /// Adds the rows of a table of this dataset, as they were in `version`, without copying them. The
  /// two layouts must give columns the same ids.
  ///
  /// @throws Conflict if the table has one of those files already: such rows must be copied
  public void share(String tableId, Entity.Table source, long version) {
    Entity.Table table = table(tableId).writable();
    if (!source.name().dataset().equals(name)) {
      throw new IllegalArgumentException(source.name() + " is not in " + name);
    }
    if (!Collections.disjoint(new HashSet<>(table.files()), source.files())) {
      throw new Conflict(table.name() + " already has files of " + source.name());
    }
    Set<DataFile> past = new HashSet<>(source.files());
    base.files().forEach(past::remove);
    if (!past.isEmpty()) {
      Horizon horizon = draft.contents().horizon();
      if (version < horizon.version()) {
        throw FreshetException.invalid(
            "That version of " + source.name() + " has left the dataset's retention window");
      }
      List<String> keys = past.stream().map(DataFile::key).toList();
      add(new Change.SetHorizon(horizon.restoring(keys, base.version() + 1)));
    }
    edit(table, source.files(), source.masks(), false);
  }

  /// Deletes rows or tombstones, also of files that this transaction has appended.
  ///
  /// @throws Conflict if one is deleted already, or has moved to another file
  public void delete(String tableId, Map<DataFile, Positions> positions) {
    Entity.Table table = table(tableId).writable();
    Set<DataFile> present = new HashSet<>(table.files());
    positions.forEach(
        (file, deleted) -> {
          if (deleted.end() > file.rows()) {
            throw new IllegalArgumentException(file + " has no position " + (deleted.end() - 1));
          }
          if (present.contains(file)
              ? table.deleted(file).intersects(deleted)
              : !deleted.isEmpty()) {
            throw new Conflict("Rows of " + table.name() + " were changed by another write");
          }
        });
    edit(table, List.of(), positions, false);
  }

  /// Replaces rows by their copies. What was deleted since they were read is deleted in the copies,
  /// so no other write of rows conflicts with this.
  ///
  /// @throws Conflict if the table's layout has changed
  public void move(String tableId, Move move) {
    Entity.Table table = table(tableId).writable();
    if (!move.writtenUnder().equals(table.layout())) {
      throw new Conflict("The schema of " + table.name() + " was changed during a rewrite");
    }
    requireNotAbandoned(move.files());
    Map<DataFile, Positions> masks = HashMap.newHashMap(table.files().size());
    table.files().forEach(file -> masks.put(file, table.deleted(file)));
    edit(table, move.files(), move.deletions(masks), true);
  }

  /// For a write that depends on some rows being absent. `matters` says whether a file that has
  /// been added since `version` may hold such a row. Rows that only moved do not count.
  ///
  /// @throws Conflict if one does
  public void requireNoneAdded(String tableId, long version, Predicate<DataFile> matters) {
    Entity.Table table = table(tableId);
    Predicate<TableChange> adds =
        change ->
            change instanceof TableChange.Rows rows
                && rows.tableId().equals(tableId)
                && !rows.moved()
                && rows.added().stream().anyMatch(matters);
    if (changesSince.apply(version).map(all -> all.stream().anyMatch(adds)).orElse(true)) {
      throw new Conflict("Rows were added to " + table.name() + " by another write");
    }
  }

  public Optional<SenderPosition> position(String sender) {
    return Optional.ofNullable(draft.contents().positions().get(sender));
  }

  /// Fails if a sender with a later epoch has taken over the name.
  public void setPosition(String sender, SenderPosition position) {
    requireDataset();
    long epoch = position(sender).map(SenderPosition::epoch).orElse(position.epoch());
    if (position.epoch() < epoch) {
      throw new FreshetException(
          Reason.RESOURCE_IN_USE,
          "Sender %s of %s has epoch %s, and one with epoch %s has taken over"
              .formatted(sender, name, position.epoch(), epoch));
    }
    add(new Change.SetPosition(sender, position));
  }

  public void removePosition(String sender) {
    if (position(sender).isPresent()) {
      add(new Change.SetPosition(sender, null));
    }
  }

  /// Makes the expiry of tables reason enough to commit.
  void dropExpired() {
    incidentalChanges = 0;
  }

  Horizon advanceHorizon(long version, long begunMillis) {
    Horizon horizon = draft.contents().horizon().advancedTo(version, begunMillis);
    add(new Change.SetHorizon(horizon));
    return horizon;
  }

  /// What to commit, if anything.
  @Nullable Commit toCommit() {
    if (changes.size() == incidentalChanges) {
      return null;
    }
    String id = UUID.randomUUID().toString();
    return new Commit(name, base.version() + 1, id, timeMillis, List.copyOf(changes), List.of());
  }

  Draft draft() {
    return draft;
  }

  private void edit(
      Entity.Table table, List<DataFile> added, Map<DataFile, Positions> deleted, boolean moved) {
    List<DataFile> files = new ArrayList<>(table.files());
    files.addAll(added);
    Map<Integer, Positions> masks = Masks.byIndex(files, deleted);
    if (!added.isEmpty() || !masks.isEmpty()) {
      add(new Change.Edit(table.id(), List.copyOf(added), masks, moved));
    }
  }

  private void putView(Entity.View view, Metadata metadata, Times times) {
    if (!view.name().dataset().equals(name)) {
      throw new IllegalArgumentException(view.name() + " is not in " + name);
    }
    add(Change.CreateView.of(view.with(view.name(), metadata, times)));
  }

  private void add(Change change) {
    draft.apply(change);
    changes.add(change);
  }

  private void requireDataset() {
    if (!exists()) {
      throw new FreshetException(Reason.NOT_FOUND, "Not found: Dataset " + name);
    }
  }

  private Entity require(String entity) {
    requireDataset();
    return find(entity)
        .orElseThrow(
            () -> new FreshetException(Reason.NOT_FOUND, "Not found: Table " + name.table(entity)));
  }

  private void requireFree(String entity) {
    requireDataset();
    Names.checkTable(entity);
    if (find(entity).isPresent()) {
      throw new FreshetException(Reason.DUPLICATE, "Already Exists: Table " + name.table(entity));
    }
  }

  private void requireNotAbandoned(List<DataFile> files) {
    long horizon = base.horizon().begunMillis();
    if (files.stream().anyMatch(it -> StoreKeys.begunMillis(it.key()).orElse(horizon) < horizon)) {
      throw FreshetException.resourcesExceeded(
          "the write to " + name + " took so long that its files were cleaned up as abandoned");
    }
  }
}
