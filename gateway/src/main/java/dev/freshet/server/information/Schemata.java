package dev.freshet.server.information;

import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;
import static java.util.Objects.requireNonNullElse;

import dev.freshet.server.history.JobSpec;
import dev.freshet.storage.catalog.Dataset;
import dev.freshet.storage.table.DatasetName;
import java.time.Instant;
import java.util.stream.Stream;

/// SCHEMATA and SCHEMATA_OPTIONS.
final class Schemata {
  static final View<Dataset> VIEW =
      View.of(View.Level.PROJECT, subject -> subject.datasets().stream())
          .column("catalog_name", STRING, it -> it.name().project())
          .column("schema_name", STRING, it -> it.name().dataset())
          .absent(STRING, "schema_owner")
          .column(
              "creation_time", TIMESTAMP, it -> Instant.ofEpochMilli(it.times().createdMillis()))
          .column(
              "last_modified_time",
              TIMESTAMP,
              it -> Instant.ofEpochMilli(it.times().modifiedMillis()))
          .column(
              "location",
              STRING,
              it -> requireNonNullElse(it.metadata().location(), JobSpec.DEFAULT_LOCATION))
          .column("ddl", STRING, Ddl::of)
          .absent(STRING, "default_collation_name");

  static final View<?> OPTIONS =
      View.of(View.Level.PROJECT, Schemata::options)
          .column("catalog_name", STRING, it -> it.dataset().project())
          .column("schema_name", STRING, it -> it.dataset().dataset())
          .column("option_name", STRING, it -> it.setting().name())
          .column("option_type", STRING, it -> it.setting().type())
          .column("option_value", STRING, it -> it.setting().value());

  private record Row(DatasetName dataset, Setting setting) {}

  private Schemata() {}

  private static Stream<Row> options(Subject subject) {
    return subject.datasets().stream()
        .flatMap(it -> Setting.of(it.metadata()).stream().map(one -> new Row(it.name(), one)));
  }
}
