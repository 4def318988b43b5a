package dev.freshet.storage.catalog;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Origin;
import dev.freshet.storage.table.Positions;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.Times;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// One step of a commit, as the log stores it. Where `times` are null, they are the commit's.
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "change")
@JsonSubTypes({
  @JsonSubTypes.Type(value = Change.CreateDataset.class, name = "createDataset"),
  @JsonSubTypes.Type(value = Change.AlterDataset.class, name = "alterDataset"),
  @JsonSubTypes.Type(value = Change.DropDataset.class, name = "dropDataset"),
  @JsonSubTypes.Type(value = Change.CreateTable.class, name = "createTable"),
  @JsonSubTypes.Type(value = Change.CreateView.class, name = "createView"),
  @JsonSubTypes.Type(value = Change.Alter.class, name = "alter"),
  @JsonSubTypes.Type(value = Change.SetLayout.class, name = "setLayout"),
  @JsonSubTypes.Type(value = Change.Drop.class, name = "drop"),
  @JsonSubTypes.Type(value = Change.Append.class, name = "append"),
  @JsonSubTypes.Type(value = Change.Edit.class, name = "edit"),
  @JsonSubTypes.Type(value = Change.Truncate.class, name = "truncate"),
  @JsonSubTypes.Type(value = Change.SetOrigin.class, name = "setOrigin"),
  @JsonSubTypes.Type(value = Change.SetRoutine.class, name = "setRoutine"),
  @JsonSubTypes.Type(value = Change.SetPosition.class, name = "setPosition"),
  @JsonSubTypes.Type(value = Change.SetHorizon.class, name = "setHorizon")
})
sealed interface Change {
  record CreateDataset(Metadata metadata, @Nullable Times times) implements Change {}

  record AlterDataset(Metadata metadata) implements Change {}

  /// Drops the dataset with all that is in it.
  record DropDataset() implements Change {}

  /// In a checkpoint it has files, and `masks` by the index of their file.
  record CreateTable(
      String id,
      String name,
      Layout layout,
      Metadata metadata,
      List<DataFile> files,
      Map<Integer, Positions> masks,
      @Nullable Times times)
      implements Change {
    static CreateTable of(Entity.Table table) {
      return new CreateTable(
          table.id(),
          table.name().table(),
          table.layout(),
          table.metadata(),
          table.files(),
          Masks.byIndex(table.files(), table.masks()),
          table.times());
    }
  }

  record CreateView(
      String name,
      String sql,
      List<Field> fields,
      @Nullable DatasetName defaultDataset,
      Metadata metadata,
      boolean namesColumns,
      @Nullable Times times,
      @Nullable Layout materialized)
      implements Change {
    static CreateView of(Entity.View view) {
      return new CreateView(
          view.name().table(),
          view.sql(),
          view.fields(),
          view.defaultDataset(),
          view.metadata(),
          view.namesColumns(),
          view.times(),
          view.materialized());
    }
  }

  /// Gives a table or a view its name and metadata.
  record Alter(String name, String newName, Metadata metadata) implements Change {}

  record SetLayout(String tableId, Layout layout) implements Change {}

  /// Drops a table or a view.
  record Drop(String name) implements Change {}

  record Append(String tableId, List<DataFile> files) implements Change {}

  /// Appends files, then deletes positions, and then removes the files that have none left.
  ///
  /// @param deleted by the index of their file, once `files` are appended
  /// @param moved whether rows only change place
  record Edit(String tableId, List<DataFile> files, Map<Integer, Positions> deleted, boolean moved)
      implements Change {}

  record Truncate(String tableId) implements Change {}

  /// Marks a table that has just been filled as a clone or a snapshot.
  record SetOrigin(String tableId, Origin origin) implements Change {}

  /// A null routine drops the one of that name.
  record SetRoutine(String name, @Nullable Routine routine) implements Change {}

  /// A null position forgets the sender.
  record SetPosition(String sender, @Nullable SenderPosition position) implements Change {}

  record SetHorizon(Horizon horizon) implements Change {}

  /// The files that this step brings into a table.
  default List<DataFile> addedFiles() {
    return switch (this) {
      case CreateTable create -> create.files();
      case Append append -> append.files();
      case Edit edit -> edit.files();
      default -> List.of();
    };
  }
}
