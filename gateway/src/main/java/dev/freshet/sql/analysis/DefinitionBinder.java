package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;

import dev.freshet.sql.relation.Query;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.SqlQuery;
import dev.freshet.sql.syntax.Statement;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.TableName;
import java.util.List;

/// Binds the CREATE statements.
record DefinitionBinder(Analysis analysis) {
  BoundStatement createSchema(Statement.CreateSchema create) {
    return new BoundStatement.CreateDataset(
        analysis.names().dataset(create.name()),
        new OptionBinder(analysis).dataset(create.options()),
        ifExists(create.ifExists()));
  }

  BoundStatement createTable(Statement.CreateTable create) {
    TableName name = analysis.names().table(create.name());
    OptionBinder options = new OptionBinder(analysis);
    List<Field> fields = create.columns().stream().map(c -> Types.column(c, options)).toList();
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
    return new BoundStatement.CreateTable(
        name,
        Layouts.of(fields, create.partitionBy(), create.clusterBy()),
        options.table(create.options()),
        ifExists(create.ifExists()),
        rows);
  }

  BoundStatement createView(Statement.CreateView create) {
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
    return new BoundStatement.CreateView(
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

  private static BoundStatement.IfExists ifExists(Statement.IfExists written) {
    return BoundStatement.IfExists.valueOf(written.name());
  }
}
