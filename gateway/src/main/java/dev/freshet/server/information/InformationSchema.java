package dev.freshet.server.information;

import dev.freshet.server.access.AccessRole;
import dev.freshet.server.access.Permissions;
import dev.freshet.server.access.User;
import dev.freshet.server.history.JobRecords;
import dev.freshet.sql.analysis.SystemTable;
import dev.freshet.storage.catalog.Catalog;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.error.Reason;
import dev.freshet.storage.segment.Segments;
import dev.freshet.storage.table.DatasetName;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/// Resolves the names of system views, and reads them. It blocks, and any thread may call it.
public record InformationSchema(Catalog catalog, Segments segments, JobRecords jobs) {
  private static final String REGION_PREFIX = "region-";

  private static final Map<String, View<?>> VIEWS =
      new TreeMap<>(
          Map.ofEntries(
              Map.entry("COLUMNS", Columns.VIEW),
              Map.entry("COLUMN_FIELD_PATHS", FieldPaths.VIEW),
              Map.entry("JOBS", Jobs.OF_PROJECT),
              Map.entry("JOBS_BY_PROJECT", Jobs.OF_PROJECT),
              Map.entry("JOBS_BY_USER", Jobs.OF_USER),
              Map.entry("KEY_COLUMN_USAGE", Constraints.COLUMNS),
              Map.entry("MATERIALIZED_VIEWS", Tables.MATERIALIZED_VIEWS),
              Map.entry("PARAMETERS", Routines.PARAMETERS),
              Map.entry("PARTITIONS", Partitions.VIEW),
              Map.entry("ROUTINES", Routines.VIEW),
              Map.entry("ROUTINE_OPTIONS", Routines.OPTIONS),
              Map.entry("REPLICATION_STREAMS", Replication.VIEW),
              Map.entry("SCHEMATA", Schemata.VIEW),
              Map.entry("SCHEMATA_OPTIONS", Schemata.OPTIONS),
              Map.entry("TABLES", Tables.VIEW),
              Map.entry("TABLE_CONSTRAINTS", Constraints.VIEW),
              Map.entry("TABLE_OPTIONS", Tables.OPTIONS),
              Map.entry("TABLE_SNAPSHOTS", Tables.SNAPSHOTS),
              Map.entry("TABLE_STORAGE", TableStorage.VIEW),
              Map.entry("TABLE_STORAGE_BY_PROJECT", TableStorage.VIEW),
              Map.entry("VIEWS", Tables.VIEWS),
              Map.entry("__TABLES__", TableSizes.VIEW),
              Map.entry("__TABLES_SUMMARY__", TableSizes.SUMMARY)));

  /// The view's rows for `user`, from the versions of datasets that `pin` gives.
  public SystemTable read(
      SystemTable.Name name, User user, Function<DatasetName, Optional<Dataset>> pin) {
    View<?> view = VIEWS.get(name.view().toUpperCase(Locale.ROOT));
    if (view == null) {
      throw FreshetException.notImplemented("INFORMATION_SCHEMA." + name.view());
    }
    if (view.equals(Jobs.OF_PROJECT)) {
      user.require(AccessRole.ADMIN, "Every user's jobs, unlike JOBS_BY_USER");
    }
    var may = new Permissions(user, catalog::dataset);
    List<String> qualifiers = name.qualifiers();
    String project = qualifiers.size() == 2 ? qualifiers.getFirst() : name.project();
    List<Dataset> datasets;
    if (!qualifiers.isEmpty() && isRegion(qualifiers.getLast())) {
      datasets = view.level() == View.Level.REGION ? List.of() : datasets(project, may, pin);
    } else if (view.level() == View.Level.DATASET) {
      datasets = List.of(dataset(name, project, may, pin));
    } else if (view.level() == View.Level.PROJECT && qualifiers.size() < 2) {
      project = qualifiers.isEmpty() ? project : qualifiers.getFirst();
      datasets = datasets(project, may, pin);
    } else if (qualifiers.isEmpty()) {
      datasets = List.of();
    } else {
      throw FreshetException.invalid(
          "INFORMATION_SCHEMA.%s describes a project, so it takes a region such as `region-us`, and not %s"
              .formatted(name.view(), qualifiers.getLast()));
    }
    Instant now = catalog.clock().instant();
    return view.read(new Subject(project, datasets, user.name(), now, catalog, segments, jobs));
  }

  /// All data is in one place, whatever its location says, so every region has all of it.
  private static boolean isRegion(String qualifier) {
    return qualifier.toLowerCase(Locale.ROOT).startsWith(REGION_PREFIX);
  }

  /// As in BigQuery, a dataset whose name starts with an underscore is not listed.
  private List<Dataset> datasets(
      String project, Permissions may, Function<DatasetName, Optional<Dataset>> pin) {
    return catalog.datasets(project).stream()
        .map(Dataset::name)
        .filter(name -> !name.dataset().startsWith("_"))
        .filter(name -> may.allows(AccessRole.READER, name))
        .flatMap(name -> pin.apply(name).stream())
        .toList();
  }

  private static Dataset dataset(
      SystemTable.Name name,
      String project,
      Permissions may,
      Function<DatasetName, Optional<Dataset>> pin) {
    DatasetName dataset =
        name.qualifiers().isEmpty()
            ? name.defaultDataset()
            : new DatasetName(project, name.qualifiers().getLast());
    if (dataset == null) {
      throw FreshetException.invalid(
          "Table \"" + name.view() + "\" must be qualified with a dataset or a region");
    }
    may.require(AccessRole.READER, dataset);
    return pin.apply(dataset)
        .orElseThrow(() -> new FreshetException(Reason.NOT_FOUND, "Not found: Dataset " + dataset));
  }
}
