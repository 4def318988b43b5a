package dev.freshet.sql.analysis;

import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/// A catalog for tests that only look tables up by name.
public interface PlainCatalog extends CatalogView {
  @Override
  default Optional<Entity> findAsOf(TableName name, Instant time) {
    throw new UnsupportedOperationException();
  }

  @Override
  default List<Entity> entities(DatasetName dataset) {
    throw new UnsupportedOperationException();
  }

  @Override
  default SystemTable describe(SystemTable.Name name) {
    throw new UnsupportedOperationException();
  }
}
