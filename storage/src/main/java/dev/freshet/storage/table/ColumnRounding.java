package dev.freshet.storage.table;

import dev.freshet.storage.error.FreshetException;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// How a column of decimals rounds a value that has more digits than its scale. The log stores
/// these by name in a [Field], and by position in [Option#DEFAULT_ROUNDING_MODE].
public enum ColumnRounding {
  ROUND_HALF_AWAY_FROM_ZERO,
  ROUND_HALF_EVEN;

  /// The mode of this name, or none for no name.
  public static @Nullable ColumnRounding named(@Nullable String name) {
    if (name == null || name.equals("ROUNDING_MODE_UNSPECIFIED")) {
      return null;
    }
    return Arrays.stream(values())
        .filter(mode -> mode.name().equalsIgnoreCase(name))
        .findAny()
        .orElseThrow(
            () ->
                FreshetException.invalid(
                    "Invalid rounding mode: " + name + "; expected " + List.of(values())));
  }

  /// The mode that a dataset or a table gives its new columns.
  public static @Nullable ColumnRounding defaultOf(Metadata metadata) {
    return metadata
        .option(Option.DEFAULT_ROUNDING_MODE)
        .map(at -> values()[at.intValue()])
        .orElse(null);
  }

  public static Metadata withDefault(Metadata metadata, @Nullable ColumnRounding mode) {
    return metadata.with(Option.DEFAULT_ROUNDING_MODE, mode == null ? null : (long) mode.ordinal());
  }

  /// A new table's metadata, with its dataset's mode unless it has its own.
  public static Metadata inherited(Metadata table, Metadata dataset) {
    return defaultOf(table) == null ? withDefault(table, defaultOf(dataset)) : table;
  }

  /// The layout with the table's mode for the decimals that have none, in the columns with ids from
  /// `firstNewId`. Whoever writes rows before it makes their columns must ask for this first.
  public static Layout fillIn(Layout layout, Metadata table, int firstNewId) {
    ColumnRounding mode = defaultOf(table);
    return mode == null
        ? layout
        : layout.withColumns(
            layout.columns().stream()
                .map(
                    it ->
                        it.id() < firstNewId
                            ? it
                            : new TableColumn(it.id(), mode.fillIn(it.field())))
                .toList());
  }

  private Field fillIn(Field field) {
    List<Field> parts = field.fields().stream().map(this::fillIn).toList();
    return new Field(
        field.name(),
        field.type(),
        field.required(),
        field.precision(),
        field.scale(),
        parts,
        field.description(),
        field.defaultValue(),
        field.rounding() == null && field.holdsDecimals() ? this : field.rounding());
  }
}
