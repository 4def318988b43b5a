package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalid;
import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.engine.function.Environment;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.Alteration;
import dev.freshet.sql.syntax.Alteration.ColumnChange;
import dev.freshet.sql.syntax.Definition.ColumnDefinition;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.SqlType;
import dev.freshet.sql.syntax.SqlType.FieldDefinition;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.ColumnRounding;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.ForeignKey;
import dev.freshet.storage.table.SchemaChanges;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/// Applies the actions of ALTER TABLE that concern one column. [SchemaChanges] judges the result.
record ColumnAlteration(Analysis analysis) {
  static FreshetException notFound(Identifier column, TableName table) {
    return invalidQuery("Column " + column + " not found in " + table).at(column.position());
  }

  Field define(ColumnDefinition column) {
    return ColumnDefaults.define(
        Types.column(column.field(), options()), column.defaultValue(), environment());
  }

  Field describe(Field field, Alteration.SetColumnOptions set) {
    return options().column(field, set.options());
  }

  TableDraft add(TableDraft table, Alteration.AddColumn add) {
    Field field = define(add.column());
    if (find(table, field.name()).isEmpty()) {
      return table.with(table.layout().plusColumn(field));
    }
    if (add.ifNotExists()) {
      return table;
    }
    throw invalidQuery("Column already exists: " + field.name())
        .at(add.column().field().position());
  }

  TableDraft alter(TableDraft table, Alteration.AlterColumn alter) {
    TableColumn old = find(table, alter.name().text()).orElse(null);
    if (old == null) {
      if (alter.ifExists()) {
        return table;
      }
      throw notFound(alter.name(), table.name());
    }
    Field changed = change(old.field(), alter.change());
    boolean keepsIdentity =
        changed != null && changed.name().equals(old.name()) && changed.type().equals(old.type());
    for (ForeignKey key : table.foreignKeys()) {
      if (!keepsIdentity && key.columns().stream().anyMatch(old.name()::equalsIgnoreCase)) {
        throw invalid(
            "Column " + old.name() + " is in the foreign key " + key.name() + "; drop that first");
      }
    }
    List<TableColumn> columns = new ArrayList<>(table.layout().columns());
    if (changed == null) {
      columns.remove(old);
    } else {
      columns.set(columns.indexOf(old), new TableColumn(old.id(), changed));
    }
    return table.with(table.layout().withColumns(columns));
  }

  /// Nothing if the column goes.
  private @Nullable Field change(Field field, ColumnChange change) {
    return switch (change) {
      case Alteration.DropColumn _ -> null;
      case Alteration.RenameColumn(Identifier name) ->
          copy(field, name.text(), field.required(), field.description());
      case Alteration.DropNotNull _ -> copy(field, field.name(), false, field.description());
      case Alteration.SetColumnOptions set -> describe(field, set);
      case Alteration.SetDefault set -> ColumnDefaults.define(field, set.value(), environment());
      case Alteration.SetType(SqlType type) -> {
        var definition = new FieldDefinition(type.position(), field.name(), type, false, List.of());
        Field changed = retyped(field, Types.column(definition, options()));
        ColumnDefaults.check(changed, environment());
        yield changed;
      }
    };
  }

  /// `typed`, with whatever else `old` and its parts have that `typed` leaves unsaid.
  private static Field retyped(Field old, Field typed) {
    List<Field> parts = typed.fields();
    if (!old.fields().isEmpty() && SchemaChanges.hasParts(typed)) {
      parts =
          Lists.map(
              SchemaChanges.partsOf(typed),
              part ->
                  old.fields().stream()
                      .filter(it -> it.name().equalsIgnoreCase(part.name()))
                      .findFirst()
                      .map(it -> retyped(it, part))
                      .orElse(part));
    }
    ColumnRounding rounding = typed.rounding() == null ? old.rounding() : typed.rounding();
    return new Field(
        typed.name(),
        typed.type(),
        old.required() || typed.required(),
        typed.precision(),
        typed.scale(),
        parts,
        typed.description() == null ? old.description() : typed.description(),
        old.defaultValue(),
        typed.holdsDecimals() ? rounding : null);
  }

  private static Field copy(Field of, String name, boolean required, @Nullable String description) {
    return new Field(
        name,
        of.type(),
        required,
        of.precision(),
        of.scale(),
        of.fields(),
        description,
        of.defaultValue(),
        of.rounding());
  }

  private static Optional<TableColumn> find(TableDraft table, String name) {
    return table.layout().columns().stream()
        .filter(it -> it.name().equalsIgnoreCase(name))
        .findFirst();
  }

  private OptionBinder options() {
    return new OptionBinder(analysis);
  }

  private Environment environment() {
    return analysis.context().environment();
  }
}
