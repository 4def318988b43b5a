package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.engine.plan.Step;
import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.relation.Query;
import dev.freshet.sql.relation.Relation;
import dev.freshet.sql.syntax.Definition;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Path;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.HiddenColumns;
import dev.freshet.storage.table.Layout;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Option;
import dev.freshet.storage.table.Origin;
import dev.freshet.storage.table.SchemaChanges;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.Longs;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/// Binds CREATE and DROP.
record DefinitionBinder(Analysis analysis) {
  BoundStatement bind(Definition statement) {
    return switch (statement) {
      case Definition.CreateSchema create -> createSchema(create);
      case Definition.CreateTable create -> createTable(create);
      case Definition.CopyTable copy -> copyTable(copy);
      case Definition.CreateView create -> createView(create);
      case Definition.DropSchema drop ->
          new BoundDefinition.DropDataset(
              analysis.names().dataset(drop.name()), drop.ifExists(), drop.cascade());
      case Definition.DropTable drop ->
          new BoundDefinition.Drop(
              analysis.names().table(drop.name()), drop.kind(), drop.ifExists());
    };
  }

  private BoundStatement createSchema(Definition.CreateSchema create) {
    return new BoundDefinition.CreateDataset(
        analysis.names().dataset(create.name()),
        new OptionBinder(analysis).dataset(Metadata.NONE, create.options()),
        ifExists(create.ifExists()));
  }

  private BoundStatement createTable(Definition.CreateTable create) {
    TableName name = analysis.names().created(create.name());
    Path like = create.like();
    Entity.Table model =
        like == null ? null : TableDraft.table(analysis.names(), like, "make a table like");
    List<Field> fields =
        model == null
            ? Lists.map(create.columns(), new ColumnAlteration(analysis)::define)
            : Lists.map(model.layout().columns(), TableColumn::field);
    SqlQuery query = create.query();
    Query rows = null;
    if (query != null) {
      BoundQuery bound = Results.asColumns(analysis, analysis.query(query));
      if (fields.isEmpty()) {
        bound = Results.withNamedFields(analysis, bound);
        fields = namedColumns(bound, "CREATE TABLE");
      } else {
        bound = InsertBinder.assign(analysis, bound, fields);
      }
      rows = Results.finish(analysis, bound);
    }
    Layout columns = model == null ? Layouts.of(fields, null, List.of()) : model.layout();
    TableDraft table =
        new TableDraft(
            name,
            Layouts.arrange(columns, create.partitionBy(), create.clusterBy()),
            new OptionBinder(analysis)
                .table(model == null ? Metadata.NONE : model.metadata(), create.options()));
    for (Definition.TableKey key : create.keys()) {
      table = table.plus(key, analysis.names());
    }
    return created(table, create.ifExists(), rows);
  }

  private BoundStatement copyTable(Definition.CopyTable copy) {
    var tables = new TableBinder(analysis);
    Instant asOf = copy.asOf() == null ? null : tables.time(copy.asOf());
    Entity found =
        asOf == null ? analysis.names().find(copy.source()) : tables.findAsOf(copy.source(), asOf);
    if (!(found instanceof Entity.Table source)) {
      throw invalidQuery("Cannot copy " + copy.source() + ", which is a view")
          .at(copy.source().position());
    }
    Origin origin = origin(copy, source, asOf);
    Metadata inherited =
        origin == null ? source.metadata() : source.metadata().with(Option.EXPIRATION_MILLIS, null);
    TableDraft table =
        new TableDraft(
            analysis.names().created(copy.name()),
            source.layout(),
            new OptionBinder(analysis).table(inherited, copy.options()));
    List<TableColumn> stored = WrittenRow.stored(source.layout());
    Entity.Table unguarded =
        source.with(
            source.name(),
            source.metadata().with(Option.REQUIRE_PARTITION_FILTER, null),
            source.times());
    var scan =
        (Relation.Scan)
            tables
                .scan(unguarded, Lists.filter(stored, HiddenColumns::isHidden))
                .query()
                .relation();
    Query rows =
        new Query(scan, scan.columns(), Lists.map(stored, TableColumn::field), analysis.ids());
    return new BoundDefinition.CopyTable(
        created(table, copy.ifExists(), rows),
        scan.table(),
        WrittenRow.write(table.name(), table.layout(), stored, Step.Removes.NOTHING),
        origin,
        asOf);
  }

  private @Nullable Origin origin(
      Definition.CopyTable copy, Entity.Table source, @Nullable Instant asOf) {
    if (copy.kind() == null) {
      return null;
    }
    if (copy.kind() == Origin.Kind.SNAPSHOT && copy.ifExists() == Definition.IfExists.REPLACE) {
      throw invalidQuery("A snapshot cannot replace a table");
    }
    if (copy.kind() == Origin.Kind.CLONE && source.isSnapshot()) {
      return null; // This restores the snapshot, as an ordinary table.
    }
    Instant time =
        requireNonNullElse(asOf, Longs.instant(analysis.context().environment().startMicros()));
    return new Origin(copy.kind(), source.name(), time.toEpochMilli());
  }

  private static BoundDefinition.CreateTable created(
      TableDraft table, Definition.IfExists ifExists, @Nullable Query rows) {
    SchemaChanges.checkOptions(table.layout(), table.metadata());
    return new BoundDefinition.CreateTable(
        table.name(), table.layout(), table.metadata(), ifExists(ifExists), rows);
  }

  private BoundStatement createView(Definition.CreateView create) {
    TableName name = analysis.names().created(create.name());
    if (create.name().isTemporary()) {
      throw invalidQuery("A view cannot be temporary");
    }
    DatasetName defaultDataset = analysis.context().defaultDataset();
    BoundQuery bound =
        Results.asColumns(
            analysis,
            analysis.expandView(
                analysis.context().catalog(), name, defaultDataset, create.query()));
    boolean namesColumns = !create.columns().isEmpty();
    if (namesColumns) {
      bound = Results.rename(bound, create.columns().stream().map(Identifier::text).toList());
    }
    List<Field> fields = namedColumns(Results.withNamedFields(analysis, bound), "CREATE VIEW");
    Layouts.checkColumns(fields);
    Definition.Materialized stored = create.materialized();
    Metadata metadata =
        new OptionBinder(analysis).view(Metadata.NONE, create.options(), stored != null);
    return new BoundDefinition.CreateView(
        new Entity.View(name, create.sql(), fields, defaultDataset, metadata, namesColumns)
            .withMaterialized(
                stored == null
                    ? null
                    : Layouts.of(fields, stored.partitionBy(), stored.clusterBy())),
        ifExists(create.ifExists()));
  }

  static List<Field> namedColumns(BoundQuery query, String statement) {
    List<Field> fields = Results.fields(query);
    int anonymous = fields.stream().map(Field::name).toList().indexOf("");
    if (anonymous >= 0) {
      throw invalidQuery(
          statement + " columns must be named, but column " + (anonymous + 1) + " has no name");
    }
    return fields;
  }

  private static BoundDefinition.IfExists ifExists(Definition.IfExists written) {
    return BoundDefinition.IfExists.valueOf(written.name());
  }
}
