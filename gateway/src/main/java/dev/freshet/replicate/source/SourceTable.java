package dev.freshet.replicate.source;

import java.util.List;

/// A table as its database describes it. It is stored as JSON, so its components keep their names.
///
/// @param identity changes when another table takes its name
/// @param storage changes when its rows are rewritten
/// @param partitions one leaves this list when its rows go unannounced
/// @param logged what the log says of a row's old values
public record SourceTable(
    String schema,
    String name,
    List<SourceColumn> columns,
    List<String> key,
    String identity,
    String storage,
    List<String> partitions,
    Logged logged) {
  public enum Logged {
    NOTHING,
    KEY,
    ROW
  }

  public String qualifiedName() {
    return schema + "." + name;
  }

  public SourceTable with(List<SourceColumn> otherColumns) {
    return new SourceTable(schema, name, otherColumns, key, identity, storage, partitions, logged);
  }

  /// Whether a copy that followed the log is still right, now that the table is no longer as it was
  /// `before`. Columns that were added must then be NULL in all older rows.
  public boolean continues(SourceTable before) {
    if (!identity.equals(before.identity)
        || !key.equals(before.key)
        || !partitions.containsAll(before.partitions)) {
      return false;
    }
    int lastId = before.columns.stream().mapToInt(SourceColumn::id).max().orElse(0);
    boolean rewritten = !storage.equals(before.storage);
    for (SourceColumn column : columns) {
      SourceColumn old =
          before.columns.stream()
              .filter(it -> it.name().equals(column.name()))
              .findAny()
              .orElse(null);
      boolean keepsValues =
          old == null
              ? column.id() > lastId && !column.filled() && !rewritten
              : old.id() == column.id()
                  && old.type().equals(column.type())
                  && (!rewritten || old.sourceType().equals(column.sourceType()));
      if (!keepsValues) {
        return false;
      }
    }
    return true;
  }
}
