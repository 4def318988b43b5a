package dev.freshet.server.access;

import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.TableName;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;

/// Decides what one user may do to datasets and tables. Every API asks here.
///
/// @param datasets gives a dataset's newest version, and may block. It is not called when the
///   user's role on the whole server is enough.
public record Permissions(User user, Function<DatasetName, Optional<Dataset>> datasets) {
  /// Every user's results lie here, each under a name that ends with its user's tag.
  public static final String RESULTS = "_results";

  /// Every user's temporary tables lie here, each under a name that starts with the tag.
  public static final String TEMPORARY = "_temporary";

  public boolean allows(AccessRole needed, DatasetName name) {
    AccessRole everywhere = user.role();
    if (isShared(name)) {
      return everywhere == AccessRole.ADMIN;
    }
    return everywhere.includes(needed)
        || datasets
            .apply(name)
            .filter(
                it -> AccessList.of(it.metadata()).roleOf(user.name(), everywhere).includes(needed))
            .isPresent();
  }

  public void require(AccessRole needed, DatasetName name) {
    if (!allows(needed, name)) {
      throw user.denied("Dataset " + name, lacks(needed, name));
    }
  }

  public void require(AccessRole needed, TableName name) {
    if (!allows(needed, name.dataset()) && !owns(needed, name)) {
      throw user.denied("Table " + name, lacks(needed, name.dataset()));
    }
  }

  /// Whether a dataset's list has `view` as an authorized view.
  public boolean isAuthorized(TableName view, DatasetName name) {
    return !isShared(name)
        && datasets
            .apply(name)
            .filter(it -> AccessList.of(it.metadata()).views().contains(view))
            .isPresent();
  }

  /// Whoever writes an authorized view's text reads through it, and so must be able to read
  /// without.
  public void requireMayDefine(TableName view, Supplier<List<DatasetName>> allDatasets) {
    if (!user.role().includes(AccessRole.READER)) {
      for (DatasetName source : allDatasets.get()) {
        if (isAuthorized(view, source) && !allows(AccessRole.READER, source)) {
          throw user.denied(
              "View " + view,
              "needs the role reader on dataset " + source + ", which authorizes it");
        }
      }
    }
  }

  /// The allowed locations are no dataset's, so no dataset's list can open them.
  public void requireLocations() {
    user.require(AccessRole.WRITER, "Files by URI");
  }

  /// Those who can see a dataset may hear that it exists, since clients create one "if absent".
  public void requireMayTryToCreate(DatasetName name) {
    if (!allows(AccessRole.READER, name)) {
      requireCreator(user, name);
    }
  }

  /// Checks again within the commit, since the dataset may have been dropped meanwhile.
  public static void create(User user, DatasetName name, Transaction dataset, Metadata metadata) {
    if (!dataset.exists()) {
      requireCreator(user, name);
    }
    dataset.createDataset(AccessList.ownedBy(user, metadata));
  }

  private static void requireCreator(User user, DatasetName name) {
    user.require(isShared(name) ? AccessRole.ADMIN : AccessRole.WRITER, "Creating dataset " + name);
  }

  private boolean owns(AccessRole needed, TableName name) {
    return switch (name.dataset().dataset()) {
      case RESULTS -> needed == AccessRole.READER && name.table().endsWith("_" + user.tag());
      case TEMPORARY -> name.table().startsWith(user.tag() + "_");
      default -> false;
    };
  }

  private static boolean isShared(DatasetName name) {
    return name.dataset().equals(RESULTS) || name.dataset().equals(TEMPORARY);
  }

  private static String lacks(AccessRole needed, DatasetName name) {
    return isShared(name)
        ? "may use only their own results and temporary tables"
        : "needs the role %s on dataset %s, or perhaps it does not exist".formatted(needed, name);
  }
}
