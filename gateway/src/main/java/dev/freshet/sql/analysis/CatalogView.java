package dev.freshet.sql.analysis;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The names that one statement can see. Each dataset stays at the version first read.
public interface CatalogView {
  /// Who runs the statement.
  default String user() {
    throw FreshetException.notImplemented("SESSION_USER here");
  }

  /// The names that a stored view's own text can see. Null stands for any other text.
  default CatalogView within(@Nullable TableName storedView) {
    return this;
  }

  boolean exists(DatasetName dataset);

  Optional<Entity> find(TableName name);

  /// What had the name at an earlier time.
  ///
  /// @throws dev.freshet.storage.error.FreshetException if the dataset does not keep that time
  Optional<Entity> findAsOf(TableName name, Instant time);

  default Optional<Routine> findRoutine(TableName name) {
    return Optional.empty();
  }

  /// A dataset's tables and views, by name. None if there is no such dataset.
  List<Entity> entities(DatasetName dataset);

  /// Reads a view of INFORMATION_SCHEMA.
  ///
  /// @throws dev.freshet.storage.error.FreshetException if there is no such view, or no such
  ///   dataset
  SystemTable describe(SystemTable.Name name);
}
