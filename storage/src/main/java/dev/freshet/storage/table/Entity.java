package dev.freshet.storage.table;

import java.util.List;
import org.jspecify.annotations.Nullable;

/// What a name within a dataset stands for, at one version of the dataset.
public sealed interface Entity {
  TableName name();

  Metadata metadata();

  /// Rows in segments. The id outlasts a change of name, and a replaced table has a new one.
  record Table(String id, TableName name, Layout layout, Metadata metadata, List<DataFile> files)
      implements Entity {
    public Table {
      files = List.copyOf(files);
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
      boolean namesColumns)
      implements Entity {
    public View {
      fields = List.copyOf(fields);
    }
  }
}
