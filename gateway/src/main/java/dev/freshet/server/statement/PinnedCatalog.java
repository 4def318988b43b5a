package dev.freshet.server.statement;

import dev.freshet.server.access.User;
import dev.freshet.server.information.InformationSchema;
import dev.freshet.server.result.StoredResults;
import dev.freshet.sql.analysis.CatalogView;
import dev.freshet.sql.analysis.SystemTable;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.TableName;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/// The catalog as one statement sees it: each dataset stays at the version first read.
final class PinnedCatalog implements CatalogView {
  private final Catalog catalog;
  private final Function<DatasetName, Optional<Dataset>> current;
  private final InformationSchema information;
  private final StoredResults results;
  private final User user;
  private final Map<DatasetName, Optional<Dataset>> pinned = new HashMap<>();
  private final Map<Moment, Optional<Dataset>> past = new HashMap<>();

  private final Map<TableName, Optional<Entity>> found = new HashMap<>();
  private final Map<DatasetName, List<Entity>> listed = new HashMap<>();
  private final Map<TableName, Optional<Routine>> called = new HashMap<>();
  private boolean hasDescribed;

  private record Moment(DatasetName dataset, Instant time) {}

  PinnedCatalog(
      Catalog catalog,
      Function<DatasetName, Optional<Dataset>> current,
      InformationSchema information,
      StoredResults results,
      User user) {
    this.catalog = catalog;
    this.current = current;
    this.information = information;
    this.results = results;
    this.user = user;
  }

  @Override
  public boolean exists(DatasetName dataset) {
    return pin(dataset).isPresent();
  }

  @Override
  public Optional<Entity> find(TableName name) {
    if (StoredResults.isResult(name)) {
      // A small result becomes a table only now, and no result ever changes.
      results.materialize(name);
      pinned.put(name.dataset(), catalog.dataset(name.dataset()));
    }
    Optional<Entity> entity = pin(name.dataset()).flatMap(dataset -> dataset.find(name.table()));
    found.put(name, entity);
    return entity;
  }

  @Override
  public Optional<Entity> findAsOf(TableName name, Instant time) {
    return pin(name.dataset(), time).flatMap(dataset -> dataset.find(name.table()));
  }

  @Override
  public Optional<Routine> findRoutine(TableName name) {
    return called.computeIfAbsent(name, _ -> routineOf(pin(name.dataset()), name));
  }

  private static Optional<Routine> routineOf(Optional<Dataset> dataset, TableName name) {
    return dataset.flatMap(it -> it.routine(name.table()));
  }

  @Override
  public List<Entity> entities(DatasetName dataset) {
    return listed.computeIfAbsent(dataset, _ -> entitiesOf(pin(dataset)));
  }

  private static List<Entity> entitiesOf(Optional<Dataset> dataset) {
    return dataset.map(Dataset::entities).orElse(List.of());
  }

  @Override
  public SystemTable describe(SystemTable.Name name) {
    hasDescribed = true;
    return information.read(name, user, this::pin);
  }

  /// Whether it has read INFORMATION_SCHEMA, of which [#isStale] knows nothing.
  boolean hasDescribed() {
    return hasDescribed;
  }

  Set<DatasetName> datasets() {
    return Set.copyOf(pinned.keySet());
  }

  /// Whether a table, view or routine that it has given is no longer the same.
  boolean isStale() {
    Map<DatasetName, Optional<Dataset>> now = new HashMap<>();
    Function<DatasetName, Optional<Dataset>> newest =
        name -> now.computeIfAbsent(name, catalog::dataset);
    return found.entrySet().stream()
            .anyMatch(
                then ->
                    !then.getValue()
                        .equals(
                            newest
                                .apply(then.getKey().dataset())
                                .flatMap(it -> it.find(then.getKey().table()))))
        || called.entrySet().stream()
            .anyMatch(
                then ->
                    !then.getValue()
                        .equals(routineOf(newest.apply(then.getKey().dataset()), then.getKey())))
        || listed.entrySet().stream()
            .anyMatch(then -> !then.getValue().equals(entitiesOf(newest.apply(then.getKey()))));
  }

  Optional<Dataset> pin(DatasetName dataset) {
    return pinned.computeIfAbsent(dataset, current);
  }

  Optional<Dataset> pin(DatasetName dataset, Instant time) {
    return past.computeIfAbsent(new Moment(dataset, time), _ -> catalog.dataset(dataset, time));
  }
}
