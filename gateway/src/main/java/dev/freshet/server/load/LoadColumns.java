package dev.freshet.server.load;

import dev.freshet.engine.function.Environment;
import dev.freshet.engine.function.Operators;
import dev.freshet.engine.plan.Expr;
import dev.freshet.server.destination.Destination;
import dev.freshet.server.destination.DestinationOptions.SchemaUpdate;
import dev.freshet.sql.analysis.ColumnDefaults;
import dev.freshet.sql.relation.Lists;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.ColumnNames;
import dev.freshet.storage.format.Fields;
import dev.freshet.storage.format.FileFormat;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.type.ScalarType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/// Which columns a load reads from its files, and how they become rows of its table.
///
/// @param read the columns to read. One has a default only if a row that lacks it takes that.
record LoadColumns(Layout layout, List<Field> read) {
  static LoadColumns of(
      LoadRequest request, Destination destination, Supplier<List<Field>> detected) {
    List<Field> incoming = incoming(request, destination, detected);
    Layout layout = destination.layout(incoming);
    // As in BigQuery, a column that the job says the files have is NULL where they do not.
    boolean takesDefaults =
        request.schema().isEmpty() && (request.format() != FileFormat.JSON || request.detects());
    List<Field> stored = Destination.fieldsOf(layout);
    return new LoadColumns(
        layout,
        incoming.stream()
            .map(field -> stored.get(position(stored, field.name())))
            .map(field -> takesDefaults ? field : field.withDefault(null))
            .toList());
  }

  private static List<Field> incoming(
      LoadRequest request, Destination destination, Supplier<List<Field>> detected) {
    if (!request.schema().isEmpty()) {
      return request.schema();
    }
    if (request.detects() && !destination.keepsSchema()) {
      return detected.get();
    }
    if (destination.existingFields().isEmpty()) {
      throw FreshetException.invalid(
          "No schema specified on job or table. Give a schema, or set autodetect");
    }
    Set<SchemaUpdate> updates = request.destination().schemaUpdates();
    return updates.isEmpty() || !request.detects()
        ? destination.existingFields()
        : updated(destination.existingFields(), detected.get(), updates);
  }

  /// The table's columns with the changes that the files need, as far as they are allowed.
  private static List<Field> updated(
      List<Field> existing, List<Field> own, Set<SchemaUpdate> allowed) {
    List<Integer> positions =
        ColumnNames.match(Lists.map(own, Field::name), Lists.map(existing, Field::name));
    List<Field> fields = new ArrayList<>();
    for (int i = 0; i < existing.size(); i++) {
      boolean keepsMode = positions.contains(i) && own.get(positions.indexOf(i)).required();
      fields.add(keepsMode ? existing.get(i) : Fields.nullable(existing.get(i)));
    }
    for (int i = 0; i < own.size(); i++) {
      if (positions.get(i) < 0 && allowed.contains(SchemaUpdate.ALLOW_FIELD_ADDITION)) {
        fields.add(Fields.nullable(own.get(i)));
      }
    }
    return fields;
  }

  /// A value for each of the layout's columns, from a row as a `PartReader` gives it.
  List<Expr> values(Environment environment) {
    List<Field> flagged = Lists.filter(read, field -> field.defaultValue() != null);
    List<Expr> values = new ArrayList<>();
    for (Field field : Destination.fieldsOf(layout)) {
      int position = position(read, field.name());
      int flag = position(flagged, field.name());
      Expr given = new Expr.Column(position, field.type());
      if (position < 0) {
        values.add(ColumnDefaults.of(field, environment));
      } else if (flag < 0) {
        values.add(given);
      } else {
        Expr missing = new Expr.Column(read.size() + flag, ScalarType.BOOL);
        values.add(
            Expr.call(
                Operators.CASE,
                field.type(),
                missing,
                ColumnDefaults.of(field, environment),
                given));
      }
    }
    return values;
  }

  private static int position(List<Field> fields, String name) {
    return IntStream.range(0, fields.size())
        .filter(i -> fields.get(i).name().equalsIgnoreCase(name))
        .findFirst()
        .orElse(-1);
  }
}
