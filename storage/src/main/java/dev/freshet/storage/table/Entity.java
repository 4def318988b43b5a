package dev.freshet.storage.table;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What a name within a dataset stands for, at one version of the dataset.
public sealed interface Entity {
  TableName name();

  Metadata metadata();

  Times times();

  /// The same thing under another name, or with other notes.
  Entity with(TableName name, Metadata metadata, Times times);

  /// Rows in segments. The id outlasts a change of name, and a replaced table has a new one.
  ///
  /// @param masks the deleted positions of the files that have any. A file with nothing else left
  ///   is no longer among `files`.
  record Table(
      String id,
      TableName name,
      Layout layout,
      Metadata metadata,
      List<DataFile> files,
      Map<DataFile, Positions> masks,
      Times times)
      implements Entity {
    public Table {
      files = List.copyOf(files);
      masks = Map.copyOf(masks);
    }

    public Table(
        String id, TableName name, Layout layout, Metadata metadata, List<DataFile> files) {
      this(id, name, layout, metadata, files, Map.of(), Times.NONE);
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
      return new Table(id, name, layout, metadata, files, masks, times);
    }

    public Table withLayout(Layout layout) {
      return new Table(id, name, layout, metadata, files, masks, times);
    }

    public Table withFiles(List<DataFile> files, Map<DataFile, Positions> masks) {
      return new Table(id, name, layout, metadata, files, masks, times);
    }
  }

  /// A stored query, with the dataset that its unqualified names were written against.
  ///
  /// @param namesColumns whether the names in `fields` replace those that the query gives
  record View(
      TableName name,
      String sql,
      List<Field> fields,
      @Nullable DatasetName defaultDataset,
      Metadata metadata,
      boolean namesColumns,
      Times times)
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
      this(name, sql, fields, defaultDataset, metadata, namesColumns, Times.NONE);
    }

    @Override
    public View with(TableName name, Metadata metadata, Times times) {
      return new View(name, sql, fields, defaultDataset, metadata, namesColumns, times);
    }
  }
}
