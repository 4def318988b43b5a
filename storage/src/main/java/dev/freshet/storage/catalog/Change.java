package dev.freshet.storage.catalog;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// One step of a commit, as the log stores it.
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "change")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Change.CreateDataset.class, name = "createDataset"),
  @JsonSubTypes.Type(value = Change.DropDataset.class, name = "dropDataset"),
  @JsonSubTypes.Type(value = Change.CreateTable.class, name = "createTable"),
  @JsonSubTypes.Type(value = Change.CreateView.class, name = "createView"),
  @JsonSubTypes.Type(value = Change.Drop.class, name = "drop"),
  @JsonSubTypes.Type(value = Change.Append.class, name = "append")
})
sealed interface Change {
  record CreateDataset(Metadata metadata) implements Change {}

  /// Drops the dataset with all that is in it.
  record DropDataset() implements Change {}

  record CreateTable(String id, String name, Layout layout, Metadata metadata, List<DataFile> files)
      implements Change {
    static CreateTable of(Entity.Table table) {
      return new CreateTable(
          table.id(), table.name().table(), table.layout(), table.metadata(), table.files());
    }

    Entity.Table toTable(DatasetName dataset) {
      return new Entity.Table(id, dataset.table(name), layout, metadata, files);
    }
  }

  record CreateView(
      String name,
      String sql,
      List<Field> fields,
      @Nullable DatasetName defaultDataset,
      Metadata metadata,
      boolean namesColumns)
      implements Change {
    static CreateView of(Entity.View view) {
      return new CreateView(
          view.name().table(),
          view.sql(),
          view.fields(),
          view.defaultDataset(),
          view.metadata(),
          view.namesColumns());
    }

    Entity.View toView(DatasetName dataset) {
      return new Entity.View(
          dataset.table(name), sql, fields, defaultDataset, metadata, namesColumns);
    }
  }

  /// Drops a table or a view.
  record Drop(String name) implements Change {}

  record Append(String tableId, List<DataFile> files) implements Change {
    Entity applyTo(Entity entity) {
      if (entity instanceof Entity.Table table && table.id().equals(tableId)) {
        List<DataFile> all = new ArrayList<>(table.files());
        all.addAll(files);
        return new Entity.Table(tableId, table.name(), table.layout(), table.metadata(), all);
      }
      return entity;
    }
  }
}
