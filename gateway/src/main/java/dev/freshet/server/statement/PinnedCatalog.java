package dev.freshet.server.statement;

import dev.freshet.server.information.InformationSchema;
import dev.freshet.server.result.StoredResults;
import dev.freshet.sql.analysis.CatalogView;
import dev.freshet.sql.analysis.SystemTable;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableName;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/// The catalog as one statement sees it: each dataset stays at the version first read.
final class PinnedCatalog implements CatalogView {
  private final Catalog catalog;
  private final InformationSchema information;
  private final StoredResults results;
  private final String user;
  private final Map<DatasetName, Optional<Dataset>> pinned = new HashMap<>();
  private final Map<Moment, Optional<Dataset>> past = new HashMap<>();

  private record Moment(DatasetName dataset, Instant time) {}

  PinnedCatalog(
      Catalog catalog, InformationSchema information, StoredResults results, String user) {
    this.catalog = catalog;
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
      pinned.remove(name.dataset());
    }
    return pin(name.dataset()).flatMap(dataset -> dataset.find(name.table()));
  }

  @Override
  public Optional<Entity> findAsOf(TableName name, Instant time) {
    return past.computeIfAbsent(
            new Moment(name.dataset(), time), it -> catalog.dataset(it.dataset(), it.time()))
        .flatMap(dataset -> dataset.find(name.table()));
  }

  @Override
  public List<Entity> entities(DatasetName dataset) {
    return pin(dataset).map(Dataset::entities).orElse(List.of());
  }

  @Override
  public SystemTable describe(SystemTable.Name name) {
    return information.read(name, user, this::pin);
  }

  Optional<Dataset> pin(DatasetName dataset) {
    return pinned.computeIfAbsent(dataset, catalog::dataset);
  }
}
