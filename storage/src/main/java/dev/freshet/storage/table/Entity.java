package dev.freshet.storage.table;

import dev.freshet.storage.error.FreshetException;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a name within a dataset stands for, at one version of the dataset.
public sealed interface Entity {
  TableName name();

  Metadata metadata();

  Times times();

  default Kind kind() {
    return switch (this) {
      case Table table -> table.isSnapshot() ? Kind.SNAPSHOT_TABLE : Kind.TABLE;
      case View view -> view.materialized() == null ? Kind.VIEW : Kind.MATERIALIZED_VIEW;
    };
  }

  /// Refuses a statement that would `verb` another kind of thing.
  default void require(Kind kind, String verb) {
    if (kind() != kind) {
      throw FreshetException.invalid(
          "Cannot %s %s: it is a %s, not a %s".formatted(verb, name(), kind().noun(), kind.noun()));
    }
  }

  /// What statements call it. A clone is a table.
  enum Kind {
    TABLE,
    SNAPSHOT_TABLE,
    VIEW,
    MATERIALIZED_VIEW;

    private String noun() {
      return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
  }

  /// The same thing under another name, or with other notes.
  Entity with(TableName name, Metadata metadata, Times times);

  /// Rows in segments. The id outlasts a change of name, and a replaced table has a new one.
  ///
  /// @param masks the deleted positions of the files that have any. A file with nothing else left
  ///   is no longer among `files`.
  /// @param origin for a clone or a snapshot
  record Table(
      String id,
      TableName name,
      Layout layout,
      Metadata metadata,
      List<DataFile> files,
      Map<DataFile, Positions> masks,
      Times times,
      @Nullable Origin origin)
      implements Entity {
    public Table {
      files = List.copyOf(files);
      masks = Map.copyOf(masks);
    }

    public Table(
        String id, TableName name, Layout layout, Metadata metadata, List<DataFile> files) {
      this(id, name, layout, metadata, files, Map.of(), Times.NONE, null);
    }

    public boolean isSnapshot() {
      return origin != null && origin.kind() == Origin.Kind.SNAPSHOT;
    }

    /// This table, unless its rows and columns may not change.
    public Table writable() {
      if (isSnapshot()) {
        throw FreshetException.invalid("Cannot change " + name + ", which is a snapshot");
      }
      return this;
    }

    public Table withOrigin(Origin origin) {
      return new Table(id, name, layout, metadata, files, masks, times, origin);
    }

    public Positions deleted(DataFile file) {
      return masks.getOrDefault(file, Positions.NONE);
    }

    /// What COUNT(*) gives.
    public long liveRows() {
      return files.stream().mapToLong(file -> file.liveRows(deleted(file))).sum();
    }

    @Override
    public Table with(TableName name, Metadata metadata, Times times) {
      return new Table(id, name, layout, metadata, files, masks, times, origin);
    }

    public Table withLayout(Layout layout) {
      return new Table(id, name, layout, metadata, files, masks, times, origin);
    }

    public Table withFiles(List<DataFile> files, Map<DataFile, Positions> masks) {
      return new Table(id, name, layout, metadata, files, masks, times, origin);
    }
  }

  /// A stored query, with the dataset that its unqualified names were written against.
  ///
  /// @param namesColumns whether the names in `fields` replace those that the query gives
  /// @param materialized for a materialized view, the partitioning and clustering that it declares.
  ///   They are only reported back, since it stores no rows.
  record View(
      TableName name,
      String sql,
      List<Field> fields,
      @Nullable DatasetName defaultDataset,
      Metadata metadata,
      boolean namesColumns,
      Times times,
      @Nullable Layout materialized)
      implements Entity {
    public View {
      fields = List.copyOf(fields);
    }

    public View(
        TableName name,
        String sql,
        List<Field> fields,
        @Nullable DatasetName defaultDataset,
        Metadata metadata,
        boolean namesColumns) {
      this(name, sql, fields, defaultDataset, metadata, namesColumns, Times.NONE, null);
    }

    public View withMaterialized(@Nullable Layout layout) {
      return new View(name, sql, fields, defaultDataset, metadata, namesColumns, times, layout);
    }

    @Override
    public View with(TableName name, Metadata metadata, Times times) {
      return new View(
          name, sql, fields, defaultDataset, metadata, namesColumns, times, materialized);
    }
  }
}
