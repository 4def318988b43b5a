package dev.freshet.server.statement;

import dev.freshet.server.access.AccessRole;
import dev.freshet.server.access.Permissions;
import dev.freshet.sql.analysis.CatalogView;
import dev.freshet.sql.analysis.SystemTable;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.TableName;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// The catalog as one user may read it. Every name in a statement, and in the views and routines
/// that it uses, is looked up here.
///
/// @param view the view whose own text is being bound, which a dataset may have authorized
record GuardedCatalog(CatalogView all, Permissions permissions, @Nullable TableName view)
    implements CatalogView {
  GuardedCatalog(CatalogView all, Permissions permissions) {
    this(all, permissions, null);
  }

  @Override
  public String user() {
    return permissions.user().name();
  }

  @Override
  public CatalogView within(@Nullable TableName storedView) {
    return new GuardedCatalog(all, permissions, storedView);
  }

  @Override
  public boolean exists(DatasetName dataset) {
    return all.exists(dataset);
  }

  @Override
  public Optional<Entity> find(TableName name) {
    requireReadable(name);
    return all.find(name);
  }

  @Override
  public Optional<Entity> findAsOf(TableName name, Instant time) {
    requireReadable(name);
    return all.findAsOf(name, time);
  }

  /// A name that is no routine's may be a built-in's, or a misspelling, and is no reason to refuse.
  @Override
  public Optional<Routine> findRoutine(TableName name) {
    Optional<Routine> routine = all.findRoutine(name);
    if (routine.isPresent()) {
      requireReadable(name.dataset());
    }
    return routine;
  }

  @Override
  public List<Entity> entities(DatasetName dataset) {
    requireReadable(dataset);
    return all.entities(dataset);
  }

  /// INFORMATION_SCHEMA knows which datasets each of its views reads, and checks them itself.
  @Override
  public SystemTable describe(SystemTable.Name name) {
    return all.describe(name);
  }

  private void requireReadable(TableName name) {
    if (!isOpenToView(name.dataset())) {
      permissions.require(AccessRole.READER, name);
    }
  }

  private void requireReadable(DatasetName dataset) {
    if (!isOpenToView(dataset)) {
      permissions.require(AccessRole.READER, dataset);
    }
  }

  private boolean isOpenToView(DatasetName dataset) {
    return view != null && permissions.isAuthorized(view, dataset);
  }
}
