package dev.freshet.server.resource;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.TableColumn;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/// The `selectedFields` option, such as `id,address.city`. As in BigQuery, what it selects comes in
/// the table's order, whatever the order of the list.
public final class SelectedFields {
  private SelectedFields() {}

  /// The columns, with only the selected parts of their STRUCTs.
  public static List<TableColumn> ofColumns(List<TableColumn> columns, String selection) {
    List<Field> fields = of(columns.stream().map(TableColumn::field).toList(), selection);
    return columns.stream()
        .flatMap(
            column ->
                Fields.find(fields, column.name()).stream()
                    .map(field -> new TableColumn(column.id(), field)))
        .toList();
  }

  /// The empty selection takes all.
  public static List<Field> of(List<Field> fields, String selection) {
    return selection.isBlank()
        ? fields
        : select(fields, Stream.of(selection.split(",", -1)).map(String::strip).toList(), "");
  }

  private static List<Field> select(List<Field> fields, List<String> paths, String prefix) {
    Map<String, List<String>> within = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    for (String path : paths) {
      String[] names = path.split("\\.", 2);
      if (Fields.find(fields, names[0]).isEmpty()) {
        throw FreshetException.invalid(
            "Invalid value for selectedFields: there is no field \"" + prefix + names[0] + "\"");
      }
      within
          .computeIfAbsent(names[0], _ -> new ArrayList<>())
          .add(names.length == 1 ? "" : names[1]);
    }
    List<Field> selected = new ArrayList<>();
    for (Field field : fields) {
      List<String> rest = within.getOrDefault(field.name(), List.of());
      if (rest.contains("")) {
        selected.add(field);
      } else if (!rest.isEmpty()) {
        List<Field> parts = select(Fields.parts(field), rest, prefix + field.name() + ".");
        selected.add(Fields.withParts(field, field.name(), parts));
      }
    }
    return selected;
  }
}
