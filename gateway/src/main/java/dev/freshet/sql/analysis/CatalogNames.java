package dev.freshet.sql.analysis;

import dev.freshet.sql.syntax.Path;
import dev.freshet.storage.catalog.Names;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Entity;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.TableName;
import java.util.List;
import java.util.Optional;

/// Completes the paths of datasets and tables with a statement's defaults, and looks them up.
record CatalogNames(AnalysisContext context) {
  private static final List<String> META_TABLES = List.of("__TABLES__", "__TABLES_SUMMARY__");

  DatasetName dataset(Path path) {
    List<String> parts = checked(path, 2, "dataset");
    return new DatasetName(parts.size() == 2 ? parts.getFirst() : project(), parts.getLast());
  }

  /// A temporary table hides the default dataset's of the same name.
  TableName table(Path path) {
    if (path.parts().size() == 1 && context.locals().hasTemporaryTables()) {
      TableName temporary = context.locals().temporaryTable(path.parts().getFirst());
      if (context.catalog().find(temporary).isPresent()) {
        return temporary;
      }
    }
    return created(path);
  }

  /// The name that CREATE gives, which is of a temporary table only if it says so.
  TableName created(Path path) {
    if (path.isTemporary()) {
      return context.locals().temporaryTable(checked(path, 2, "table").getLast());
    }
    if (system(path).isPresent()) {
      throw FreshetException.invalid(path + " can only be queried").at(path.position());
    }
    List<String> parts = checked(path, 3, "table");
    if (parts.size() > 1) {
      Path dataset = new Path(path.position(), parts.subList(0, parts.size() - 1));
      return dataset(dataset).table(parts.getLast());
    }
    DatasetName dataset = context.defaultDataset();
    if (dataset == null) {
      throw FreshetException.invalid(
              "Table \"" + path + "\" must be qualified with a dataset (e.g. dataset.table)")
          .at(path.position());
    }
    return dataset.table(parts.getFirst());
  }

  /// The path as the name of a view of INFORMATION_SCHEMA or of `__TABLES__`, if it is one.
  Optional<SystemTable.Name> system(Path path) {
    List<String> parts = path.parts();
    int last = parts.size() - 1;
    boolean inSchema = last > 0 && parts.get(last - 1).equalsIgnoreCase("INFORMATION_SCHEMA");
    if (!inSchema && !META_TABLES.contains(parts.getLast())) {
      return Optional.empty();
    }
    checked(path, inSchema ? 4 : 3, "table");
    List<String> qualifiers = parts.subList(0, inSchema ? last - 1 : last);
    return Optional.of(
        new SystemTable.Name(qualifiers, parts.getLast(), project(), context.defaultDataset()));
  }

  Entity find(Path path) {
    TableName name = table(path);
    return context
        .catalog()
        .find(name)
        .orElseThrow(
            () ->
                (path.isTemporary()
                        ? new FreshetException(Reason.NOT_FOUND, "Not found: Table " + path)
                        : notFound(name))
                    .at(path.position()));
  }

  TableName routine(Path path) {
    if (path.isTemporary() || (path.parts().size() == 1 && context.defaultDataset() == null)) {
      throw FreshetException.invalid(
              "Routine \"" + path + "\" must be qualified with a dataset (e.g. dataset.routine)")
          .at(path.position());
    }
    checked(path, 3, "routine");
    return created(path);
  }

  Optional<Routine> findRoutine(Path path) {
    List<String> parts = path.parts();
    boolean complete =
        parts.size() > 1
            ? parts.size() <= 3 && !path.isTemporary()
            : context.defaultDataset() != null;
    return complete && !parts.contains("")
        ? context.catalog().findRoutine(routine(path))
        : Optional.empty();
  }

  private String project() {
    DatasetName dataset = context.defaultDataset();
    return dataset == null ? context.project() : dataset.project();
  }

  private FreshetException notFound(TableName name) {
    Names.checkDataset(name.dataset());
    String missing =
        context.catalog().exists(name.dataset()) ? "Table " + name : "Dataset " + name.dataset();
    return new FreshetException(Reason.NOT_FOUND, "Not found: " + missing);
  }

  private static List<String> checked(Path path, int maxParts, String kind) {
    if (path.parts().size() > maxParts || path.parts().contains("")) {
      throw FreshetException.invalid("Invalid " + kind + " name: " + path).at(path.position());
    }
    return path.parts();
  }
}
