package dev.freshet.server.information;

import static dev.freshet.storage.type.ScalarType.INT64;
import static dev.freshet.storage.type.ScalarType.STRING;
import static dev.freshet.storage.type.ScalarType.TIMESTAMP;
import static java.util.Objects.requireNonNull;

import dev.freshet.sql.relation.Lists;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.Type;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// ROUTINES, ROUTINE_OPTIONS and PARAMETERS.
final class Routines {
  static final View<Routine> VIEW =
      named(
              named(View.of(View.Level.DATASET, Routines::all), "specific", Routine::name),
              "routine",
              Routine::name)
          .column("routine_type", STRING, it -> it.kind().keywords())
          .column("data_type", STRING, it -> it.returnType() == null ? null : type(it.returnType()))
          .constant("routine_body", "SQL")
          .column("routine_definition", STRING, Routine::body)
          .absent(STRING, "external_language", "is_deterministic", "security_type")
          .column("created", TIMESTAMP, it -> Instant.ofEpochMilli(it.times().createdMillis()))
          .column(
              "last_altered", TIMESTAMP, it -> Instant.ofEpochMilli(it.times().modifiedMillis()))
          .column("ddl", STRING, Routines::ddl)
          .absent(STRING, "connection");

  static final View<Routine> OPTIONS =
      named(
              View.of(
                  View.Level.DATASET,
                  subject -> all(subject).filter(it -> it.description() != null)),
              "specific",
              Routine::name)
          .constant("option_name", "description")
          .constant("option_type", "STRING")
          .column("option_value", STRING, it -> SqlText.string(requireNonNull(it.description())));

  static final View<?> PARAMETERS =
      named(
              View.of(View.Level.DATASET, subject -> all(subject).flatMap(Routines::parameters)),
              "specific",
              Row::routine)
          .column("ordinal_position", INT64, Row::position)
          .column("parameter_mode", STRING, it -> Objects.toString(it.parameter().mode(), null))
          .column("is_result", STRING, it -> View.yesOrNo(it.position() == 0))
          .column("parameter_name", STRING, it -> it.position() == 0 ? null : it.parameter().name())
          .column("data_type", STRING, it -> type(it.parameter().type()))
          .absent(STRING, "parameter_default", "is_aggregate");

  /// Position 0 is the result.
  private record Row(TableName routine, long position, Routine.Parameter parameter) {}

  private Routines() {}

  private static Stream<Routine> all(Subject subject) {
    return subject.datasets().stream().flatMap(dataset -> dataset.routines().stream());
  }

  private static <T> View<T> named(View<T> view, String prefix, Function<T, TableName> name) {
    return view.column(prefix + "_catalog", STRING, row -> name.apply(row).dataset().project())
        .column(prefix + "_schema", STRING, row -> name.apply(row).dataset().dataset())
        .column(prefix + "_name", STRING, row -> name.apply(row).table());
  }

  private static Stream<Row> parameters(Routine routine) {
    return Stream.concat(
        Stream.ofNullable(routine.returnType())
            .map(type -> new Row(routine.name(), 0, new Routine.Parameter("", type, null))),
        IntStream.range(0, routine.parameters().size())
            .mapToObj(i -> new Row(routine.name(), i + 1L, routine.parameters().get(i))));
  }

  private static String ddl(Routine routine) {
    List<String> parameters =
        Lists.map(
            routine.parameters(),
            it ->
                (it.mode() == null ? "" : it.mode() + " ")
                    + SqlText.name(it.name())
                    + " "
                    + type(it.type()));
    var text =
        new StringBuilder(
            "CREATE %s %s(%s)"
                .formatted(
                    routine.kind().keywords(),
                    SqlText.name(routine.name()),
                    String.join(", ", parameters)));
    if (routine.returnType() != null) {
      text.append(" RETURNS ").append(type(routine.returnType()));
    }
    if (!routine.returnColumns().isEmpty()) {
      List<String> columns =
          Lists.map(routine.returnColumns(), it -> SqlText.name(it.name()) + " " + type(it.type()));
      text.append(" RETURNS TABLE<").append(String.join(", ", columns)).append('>');
    }
    text.append(Ddl.options(Metadata.NONE.withDescription(routine.description())));
    return text
        + (routine.kind() == Routine.Kind.PROCEDURE
            ? "\n" + routine.body() + ";"
            : "\nAS (\n" + routine.body() + "\n);");
  }

  private static String type(@Nullable Type type) {
    return type == null ? "ANY TYPE" : SqlText.type(Field.of("", type));
  }
}
