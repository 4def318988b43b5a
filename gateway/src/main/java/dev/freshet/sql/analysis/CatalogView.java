package dev.freshet.sql.analysis;

import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.TableName;
import java.util.Optional;

/// The names that one statement can see. Each dataset stays at the version first read.
public interface CatalogView {
  boolean exists(DatasetName dataset);

  Optional<Entity> find(TableName name);
}
