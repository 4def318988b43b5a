package dev.freshet.server.resource;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.catalog.Transaction;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.TableName;
import java.util.Optional;

/// A table or a view that a request names, with the metadata of its dataset.
public record Found(Entity entity, Metadata dataset) {
  public static Found in(Dataset dataset, TableName name) {
    return of(dataset.metadata(), dataset.find(name.table()), name);
  }

  public static Found in(Transaction transaction, TableName name) {
    return of(transaction.metadata(), transaction.find(name.table()), name);
  }

  private static Found of(Metadata dataset, Optional<Entity> entity, TableName name) {
    return new Found(
        entity.orElseThrow(
            () -> new FreshetException(Reason.NOT_FOUND, "Not found: Table " + name)),
        dataset);
  }

  /// The table, for something that a view cannot do.
  public Entity.Table table(String action) {
    if (entity instanceof Entity.Table table) {
      return table;
    }
    throw FreshetException.invalid("Cannot " + action + " " + entity.name() + ", which is a view");
  }

  public ObjectNode toJson() {
    return TableResource.definition(entity, dataset);
  }
}
