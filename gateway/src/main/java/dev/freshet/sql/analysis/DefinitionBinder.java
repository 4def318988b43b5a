package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;

import dev.freshet.sql.relation.Query;
import dev.freshet.sql.syntax.Definition;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.TableName;
import java.util.List;

/// Binds CREATE and DROP.
record DefinitionBinder(Analysis analysis) {
  BoundStatement bind(Definition statement) {
    return switch (statement) {
      case Definition.CreateSchema create -> createSchema(create);
      case Definition.CreateTable create -> createTable(create);
      case Definition.CopyTable _ -> throw notImplemented("CREATE TABLE COPY");
      case Definition.CreateView create -> createView(create);
      case Definition.DropSchema drop ->
          new BoundDefinition.DropDataset(
              analysis.names().dataset(drop.name()), drop.ifExists(), drop.cascade());
      case Definition.DropTable drop when drop.view() ->
          new BoundDefinition.DropView(analysis.names().table(drop.name()), drop.ifExists());
      case Definition.DropTable drop ->
          new BoundDefinition.DropTable(analysis.names().table(drop.name()), drop.ifExists());
    };
  }

  private BoundStatement createSchema(Definition.CreateSchema create) {
    return new BoundDefinition.CreateDataset(
        analysis.names().dataset(create.name()),
        new OptionBinder(analysis).dataset(create.options()),
        ifExists(create.ifExists()));
  }

  private BoundStatement createTable(Definition.CreateTable create) {
    TableName name = analysis.names().table(create.name());
    if (create.like() != null
        || !create.keys().isEmpty()
        || create.columns().stream().anyMatch(c -> c.defaultValue() != null)) {
      throw notImplemented("keys, default values and LIKE in CREATE TABLE");
    }
    OptionBinder options = new OptionBinder(analysis);
    List<Field> fields =
        create.columns().stream().map(c -> Types.column(c.field(), options)).toList();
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
    return new BoundDefinition.CreateTable(
        name,
        Layouts.of(fields, create.partitionBy(), create.clusterBy()),
        options.table(create.options()),
        ifExists(create.ifExists()),
        rows);
  }

  private BoundStatement createView(Definition.CreateView create) {
    TableName name = analysis.names().table(create.name());
    DatasetName defaultDataset = analysis.context().defaultDataset();
    BoundQuery bound =
        Results.asColumns(analysis, analysis.expandView(name, defaultDataset, create.query()));
    boolean namesColumns = !create.columns().isEmpty();
    if (namesColumns) {
      bound = Results.rename(bound, create.columns().stream().map(Identifier::text).toList());
    }
    List<Field> fields = namedColumns(Results.withNamedFields(analysis, bound), "CREATE VIEW");
    Layouts.checkColumns(fields);
    Metadata metadata = new OptionBinder(analysis).table(create.options());
    return new BoundDefinition.CreateView(
        new Entity.View(name, create.sql(), fields, defaultDataset, metadata, namesColumns),
        ifExists(create.ifExists()));
  }

  private static List<Field> namedColumns(BoundQuery query, String statement) {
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
