package dev.freshet.storage.catalog;

import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.Times;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// One version of a dataset. It never changes, so a query that holds it has a snapshot.
public final class Dataset {
  private static final int RECENT_IDS = 256;

  /// A dataset that is not yet created, or was dropped, has no metadata.
  record Contents(
      @Nullable Metadata metadata,
      Times times,
      SortedMap<String, Entity> entities,
      SortedMap<String, Routine> routines,
      Map<String, SenderPosition> positions,
      Horizon horizon) {
    Optional<Entity.Table> tableWithId(String id) {
      for (Entity entity : entities.values()) {
        if (entity instanceof Entity.Table table && table.id().equals(id)) {
          return Optional.of(table);
        }
      }
      return Optional.empty();
    }
  }

  private final DatasetName name;
  private final long version;
  private final long timeMillis;
  private final Contents contents;

  /// The ids of the last commits, up to this version's.
  private final List<String> recentIds;

  private Dataset(
      DatasetName name, long version, long timeMillis, Contents contents, List<String> recentIds) {
    this.name = name;
    this.version = version;
    this.timeMillis = timeMillis;
    this.contents = contents;
    this.recentIds = recentIds;
  }

  /// The version before the first commit.
  static Dataset empty(DatasetName name) {
    Contents nothing =
        new Contents(null, Times.NONE, new TreeMap<>(), new TreeMap<>(), Map.of(), Horizon.NONE);
    return new Dataset(name, 0, 0, nothing, List.of());
  }

  public DatasetName name() {
    return name;
  }

  /// The number of the last log entry in it. It keeps rising when a dataset is dropped and remade.
  public long version() {
    return version;
  }

  /// When this version was committed, since 1970.
  public long timeMillis() {
    return timeMillis;
  }

  public Metadata metadata() {
    return Objects.requireNonNull(contents.metadata());
  }

  /// Those of the dataset itself, which changes to its tables leave alone.
  public Times times() {
    return contents.times();
  }

  /// The table or view with exactly this name.
  public Optional<Entity> find(String table) {
    return Optional.ofNullable(contents.entities().get(table));
  }

  public Optional<Entity.Table> tableWithId(String id) {
    return contents.tableWithId(id);
  }

  /// The tables and views, by name.
  public List<Entity> entities() {
    return List.copyOf(contents.entities().values());
  }

  /// By name.
  public List<Entity.Table> tables() {
    return contents.entities().values().stream()
        .flatMap(it -> it instanceof Entity.Table table ? Stream.of(table) : Stream.empty())
        .toList();
  }

  public Optional<Routine> routine(String routine) {
    return Optional.ofNullable(contents.routines().get(routine));
  }

  /// By name.
  public List<Routine> routines() {
    return List.copyOf(contents.routines().values());
  }

  /// This version as `work` would leave it, under the same number. Nothing is committed.
  public Dataset preview(Consumer<Transaction> work) {
    var transaction = new Transaction(this, timeMillis, _ -> Optional.of(List.of()));
    work.accept(transaction);
    return new Dataset(name, version, timeMillis, transaction.draft().contents(), recentIds);
  }

  /// How far each sender has got, by its name.
  public Map<String, SenderPosition> positions() {
    return Collections.unmodifiableMap(contents.positions());
  }

  boolean exists() {
    return contents.metadata() != null;
  }

  /// The files of all its tables. One that tables share comes more than once.
  Stream<DataFile> files() {
    return tables().stream().flatMap(table -> table.files().stream());
  }

  Contents contents() {
    return contents;
  }

  Horizon horizon() {
    return contents.horizon();
  }

  /// The id of the commit that made `earlier`, if it is recent enough to be remembered.
  Optional<String> idOf(long earlier) {
    long index = recentIds.size() - 1 - (version - earlier);
    return index < 0 ? Optional.empty() : Optional.of(recentIds.get((int) index));
  }

  /// The names of the tables and views whose time has come.
  List<String> expiredAt(long millis) {
    return contents.entities().values().stream()
        .filter(it -> it.metadata().option(Option.EXPIRATION_MILLIS).orElse(millis + 1) <= millis)
        .map(entity -> entity.name().table())
        .toList();
  }

  /// What a reader sees at this time, whether or not a commit has dropped what expired.
  Dataset seenAt(long millis) {
    List<String> expired = expiredAt(millis);
    if (expired.isEmpty()) {
      return this;
    }
    Draft draft = new Draft(this, timeMillis);
    expired.forEach(entity -> draft.apply(new Change.Drop(entity)));
    return new Dataset(name, version, timeMillis, draft.contents(), recentIds);
  }

  /// The next version, with what the commit did to tables given to `effects`.
  Dataset apply(Commit commit, Consumer<List<TableChange>> effects) {
    Draft draft = new Draft(this, commit.timeMillis());
    commit.changes().forEach(draft::apply);
    effects.accept(draft.effects());
    return next(commit, draft);
  }

  /// The next version, from a draft that has the commit's changes.
  Dataset next(Commit commit, Draft draft) {
    List<String> earlier = version == 0 ? commit.earlierIds() : recentIds;
    List<String> ids =
        new ArrayList<>(earlier.subList(Math.max(0, earlier.size() - RECENT_IDS), earlier.size()));
    ids.add(commit.id());
    return new Dataset(name, commit.version(), commit.timeMillis(), draft.contents(), ids);
  }

  /// The commit that makes this version from nothing.
  Commit asCheckpoint() {
    List<Change> changes = new ArrayList<>();
    if (exists()) {
      changes.add(new Change.CreateDataset(metadata(), times()));
    }
    for (Entity entity : entities()) {
      changes.add(
          switch (entity) {
            case Entity.Table table -> Change.CreateTable.of(table);
            case Entity.View view -> Change.CreateView.of(view);
          });
    }
    for (Entity.Table table : tables()) {
      if (table.origin() != null) {
        changes.add(new Change.SetOrigin(table.id(), table.origin()));
      }
    }
    contents.routines().forEach((key, routine) -> changes.add(new Change.SetRoutine(key, routine)));
    positions().forEach((sender, at) -> changes.add(new Change.SetPosition(sender, at)));
    changes.add(new Change.SetHorizon(horizon()));
    List<String> earlierIds = recentIds.subList(0, recentIds.size() - 1);
    return new Commit(name, version, recentIds.getLast(), timeMillis, changes, earlierIds);
  }
}
