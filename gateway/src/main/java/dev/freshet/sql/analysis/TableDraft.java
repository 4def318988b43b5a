package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.Definition;
import dev.freshet.sql.syntax.Definition.PrimaryKey;
import dev.freshet.sql.syntax.Definition.TableKey;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Path;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.ForeignKey;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// A table's definition, while CREATE or ALTER builds it up.
record TableDraft(TableName name, Layout layout, Metadata metadata) {
  TableDraft with(Layout changed) {
    return new TableDraft(name, changed, metadata);
  }

  TableDraft with(Metadata changed) {
    return new TableDraft(name, layout, changed);
  }

  TableDraft withForeignKeys(List<ForeignKey> keys) {
    return with(ForeignKey.store(metadata, keys));
  }

  List<ForeignKey> foreignKeys() {
    return ForeignKey.of(metadata);
  }

  boolean hasConstraint(String constraint) {
    return foreignKeys().stream().anyMatch(key -> key.name().equalsIgnoreCase(constraint));
  }

  TableDraft plus(TableKey key, CatalogNames names) {
    try {
      return switch (key) {
        case PrimaryKey _ when !layout.primaryKey().isEmpty() ->
            throw invalidQuery("Table " + name + " already has a primary key");
        case PrimaryKey primary -> with(Layouts.withPrimaryKey(layout, primary.columns()));
        case Definition.ForeignKey foreign ->
            withForeignKeys(Lists.concat(foreignKeys(), List.of(bind(foreign, names))));
      };
    } catch (FreshetException failure) {
      throw failure.at(key.position());
    }
  }

  /// The table at `path`, for a statement that cannot `verb` a view.
  static Entity.Table table(CatalogNames names, Path path, String verb) {
    if (names.find(path) instanceof Entity.Table table) {
      return table;
    }
    throw invalidQuery("Cannot " + verb + " " + path + ", which is a view").at(path.position());
  }

  private ForeignKey bind(Definition.ForeignKey key, CatalogNames names) {
    TableName other = names.table(key.table());
    if (other.equals(name)) {
      throw invalidQuery("A foreign key cannot refer to its own table");
    }
    Layout theirs = table(names, key.table(), "refer to").layout();
    List<TableColumn> columns = Layouts.select(layout.columns(), key.columns(), "FOREIGN KEY");
    List<TableColumn> referenced = Layouts.select(theirs.columns(), key.referenced(), "REFERENCES");
    if (!Set.copyOf(Lists.map(referenced, TableColumn::id))
        .equals(Set.copyOf(theirs.primaryKey()))) {
      throw invalidQuery("A foreign key must refer to the primary key of " + other);
    }
    if (!Lists.map(columns, TableColumn::type).equals(Lists.map(referenced, TableColumn::type))) {
      throw invalidQuery("A foreign key's columns must have the types of those that they refer to");
    }
    return new ForeignKey(
        nameFor(key.name()),
        Lists.map(columns, TableColumn::name),
        other,
        Lists.map(referenced, TableColumn::name));
  }

  private String nameFor(@Nullable Identifier given) {
    if (given == null) {
      int number = 1;
      while (hasConstraint("fk$" + number)) {
        number++;
      }
      return "fk$" + number;
    }
    if (hasConstraint(given.text())) {
      throw invalidQuery("Table " + name + " already has a constraint named " + given);
    }
    return given.text();
  }
}
