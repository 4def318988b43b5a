package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalid;
import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.Alteration;
import dev.freshet.sql.syntax.Alteration.Action;
import dev.freshet.sql.syntax.Alteration.AlterColumn;
import dev.freshet.sql.syntax.Alteration.AlterTable;
import dev.freshet.sql.syntax.Definition;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Path;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.SchemaChanges;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/// Binds ALTER and OPTIMIZE. A statement's actions apply in order, and commit together.
record AlterationBinder(Analysis analysis) {
  BoundAlteration bind(Alteration statement) {
    return switch (statement) {
      case Alteration.AlterSchema alter -> alterSchema(alter);
      case AlterTable alter -> alterEntity(alter);
      case Alteration.Optimize optimize ->
          new BoundAlteration.Optimize(
              TableDraft.table(analysis.names(), optimize.table(), "optimize"));
    };
  }

  private BoundAlteration alterSchema(Alteration.AlterSchema alter) {
    DatasetName name = analysis.names().dataset(alter.name());
    if (options().dataset(Metadata.NONE, alter.options()).location() != null) {
      throw invalidQuery("A schema's location cannot be changed");
    }
    return alter.ifExists() && !analysis.context().catalog().exists(name)
        ? new BoundAlteration.Skip("ALTER_SCHEMA", name, null)
        : new BoundAlteration.AlterDataset(name, old -> options().dataset(old, alter.options()));
  }

  private BoundAlteration alterEntity(AlterTable alter) {
    TableName name = analysis.names().table(alter.name());
    if (alter.ifExists() && analysis.context().catalog().find(name).isEmpty()) {
      return new BoundAlteration.Skip("ALTER_" + alter.kind(), name.dataset(), name.table());
    }
    Entity before = analysis.names().find(alter.name());
    if (before.kind() != Entity.Kind.SNAPSHOT_TABLE || alter.kind() != Entity.Kind.TABLE) {
      before.require(alter.kind(), "alter");
    }
    return new BoundAlteration.Alter(
        before,
        switch (before) {
          case Entity.Table table -> alterTable(table, alter.actions());
          case Entity.View view -> alterView(view, alter.actions());
        });
  }

  private Entity alterView(Entity.View view, List<Action> actions) {
    Metadata metadata = view.metadata();
    List<Field> fields = new ArrayList<>(view.fields());
    for (Action action : actions) {
      switch (action) {
        case Alteration.SetOptions set ->
            metadata = options().view(metadata, set.options(), view.materialized() != null);
        case AlterColumn(Identifier name, boolean ifExists, Alteration.SetColumnOptions set) -> {
          if (!ifExists && fields.stream().noneMatch(it -> name.is(it.name()))) {
            throw ColumnAlteration.notFound(name, view.name());
          }
          fields.replaceAll(
              it -> name.is(it.name()) ? new ColumnAlteration(analysis).describe(it, set) : it);
        }
        default ->
            throw invalidQuery("ALTER VIEW can only set the options of the view or of a column");
      }
    }
    return new Entity.View(
        view.name(),
        view.sql(),
        fields,
        view.defaultDataset(),
        metadata,
        view.namesColumns(),
        view.times(),
        view.materialized());
  }

  private Entity alterTable(Entity.Table table, List<Action> actions) {
    TableDraft draft = new TableDraft(table.name(), table.layout(), table.metadata());
    for (Action action : actions) {
      TableDraft next = apply(draft, action);
      SchemaChanges.check(draft.layout(), next.layout());
      Layouts.checkColumns(Lists.map(next.layout().columns(), TableColumn::field));
      draft = next;
    }
    Layout layout = draft.layout();
    SchemaChanges.checkOptions(layout, draft.metadata());
    if (WrittenRow.byIngestionTime(layout)
        && !Objects.equals(layout.partitioning(), table.layout().partitioning())
        && !table.files().isEmpty()) {
      throw invalid(
          "Only an empty table can be given a new partitioning by ingestion time, since rows keep"
              + " no exact time of arrival");
    }
    return table.with(draft.name(), draft.metadata(), table.times()).withLayout(layout);
  }

  private TableDraft apply(TableDraft table, Action action) {
    Layout layout = table.layout();
    return switch (action) {
      case Alteration.SetOptions set ->
          table.with(options().table(table.metadata(), set.options()));
      case Alteration.RenameTo rename ->
          new TableDraft(newName(table.name(), rename.name()), layout, table.metadata());
      case Alteration.AddColumn add -> new ColumnAlteration(analysis).add(table, add);
      case AlterColumn alter -> new ColumnAlteration(analysis).alter(table, alter);
      case Alteration.AddKey(Definition.ForeignKey key, boolean ifNotExists)
          when ifNotExists && key.name() != null && table.hasConstraint(key.name().text()) ->
          table;
      case Alteration.AddKey add -> table.plus(add.key(), analysis.names());
      case Alteration.DropPrimaryKey drop -> {
        if (layout.primaryKey().isEmpty() && !drop.ifExists()) {
          throw invalidQuery("Table " + table.name() + " has no primary key");
        }
        yield table.with(layout.withPrimaryKey(List.of()));
      }
      case Alteration.DropConstraint(Identifier name, boolean ifExists) -> {
        if (!table.hasConstraint(name.text()) && !ifExists) {
          throw invalidQuery("Table " + table.name() + " has no constraint named " + name)
              .at(name.position());
        }
        yield table.withForeignKeys(Lists.filter(table.foreignKeys(), it -> !name.is(it.name())));
      }
      case Alteration.SetPartitioning set ->
          table.with(Layouts.arrange(layout, set.expression(), List.of()));
      case Alteration.SetClustering set -> table.with(Layouts.arrange(layout, null, set.columns()));
    };
  }

  private TableName newName(TableName old, Path path) {
    if (analysis.context().locals().hasTemporaryTables()
        && old.dataset().equals(analysis.context().locals().temporaryTable("").dataset())) {
      return analysis.context().locals().temporaryTable(path.parts().getLast());
    }
    if (path.parts().size() > 1 && !analysis.names().table(path).dataset().equals(old.dataset())) {
      throw invalidQuery("RENAME TO cannot move a table to another dataset").at(path.position());
    }
    return old.dataset().table(path.parts().getLast());
  }

  private OptionBinder options() {
    return new OptionBinder(analysis);
  }
}
