package dev.freshet.server.session;

import dev.freshet.server.access.Permissions;
import dev.freshet.server.access.User;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.TableName;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/// One session's temporary tables. They are ordinary tables under a random prefix, in a hidden
/// dataset that a project's sessions share. Those of a gateway that died expire there.
public final class TemporaryTables {

  private static final Logger LOG = LoggerFactory.getLogger(TemporaryTables.class);

  /// The tables as they were in one version of the dataset.
  record Saved(List<Entity.Table> tables, long version) {}

  private final Catalog catalog;
  private final DatasetName dataset;
  private final User owner;
  private @Nullable String prefix;
  private boolean used;

  TemporaryTables(Catalog catalog, User owner, String project) {
    this.owner = owner;
    this.catalog = catalog;
    this.dataset = new DatasetName(project, Permissions.TEMPORARY);
  }

  String owner() {
    return owner.name();
  }

  public boolean isUsed() {
    return used;
  }

  public boolean areIn(DatasetName name) {
    return name.equals(dataset);
  }

  public TableName name(String table) {
    return dataset.table(prefix() + table);
  }

  /// Comes before a table is created.
  public void prepare() {
    if (!used) {
      catalog.update(
          dataset,
          transaction -> {
            if (!transaction.exists()) {
              transaction.createDataset(
                  Metadata.NONE.with(
                      Option.DEFAULT_TABLE_EXPIRATION_MILLIS, Sessions.MAX_AGE.toMillis()));
            }
            return true;
          });
      used = true;
    }
  }

  Saved save() {
    Optional<Dataset> now = used ? catalog.dataset(dataset) : Optional.empty();
    return now.map(it -> new Saved(own(it), it.version())).orElse(new Saved(List.of(), 0));
  }

  /// Nobody else sees these tables, so a transaction changes them at once, and this undoes that.
  void restore(Saved saved) {
    if (used) {
      catalog.update(
          dataset,
          transaction -> {
            List<Entity.Table> present = own(transaction.base());
            present.stream()
                .filter(it -> !saved.tables().contains(it))
                .forEach(it -> transaction.drop(it.name().table()));
            for (Entity.Table old : saved.tables()) {
              if (!present.contains(old)) {
                String id =
                    transaction.createTable(old.name().table(), old.layout(), old.metadata()).id();
                transaction.share(id, old, saved.version());
              }
            }
            return true;
          });
    }
  }

  /// Their files stay for the dataset's retention window, so a query that is under way can finish.
  void drop() {
    try {
      restore(new Saved(List.of(), 0));
    } catch (RuntimeException failure) {
      LOG.warn("Could not drop temporary tables in {}. They will expire", dataset, failure);
    }
  }

  private List<Entity.Table> own(Dataset version) {
    return version.tables().stream().filter(it -> it.name().table().startsWith(prefix())).toList();
  }

  private String prefix() {
    if (prefix == null) {
      prefix = owner.tag() + "_" + UUID.randomUUID().toString().replace("-", "") + "_";
    }
    return prefix;
  }
}
