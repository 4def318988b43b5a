package dev.freshet.server.resource;

import static dev.freshet.storage.error.FreshetException.notImplemented;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.table.Routine;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.table.Times;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/// Reads and writes BigQuery's `Routine`.
public final class RoutineResource {
  private RoutineResource() {}

  public static ObjectNode toJson(Routine routine) {
    TableName name = routine.name();
    ObjectNode json = Json.object();
    json.putObject("routineReference")
        .put("projectId", name.dataset().project())
        .put("datasetId", name.dataset().dataset())
        .put("routineId", name.table());
    json.put("routineType", routine.kind().name())
        .put("language", "SQL")
        .put("definitionBody", routine.body());
    for (Routine.Parameter parameter : routine.parameters()) {
      ObjectNode argument =
          json.withArrayProperty("arguments").addObject().put("name", parameter.name());
      if (parameter.type() == null) {
        argument.put("argumentKind", "ANY_TYPE");
      } else {
        argument.set("dataType", StandardTypes.toJson(parameter.type()));
      }
      Notes.putText(argument, "mode", Objects.toString(parameter.mode(), null));
    }
    if (routine.returnType() != null) {
      json.set("returnType", StandardTypes.toJson(routine.returnType()));
    }
    for (Field column : routine.returnColumns()) {
      json.withObjectProperty("returnTableType")
          .withArrayProperty("columns")
          .add(StandardTypes.field(column.name(), column.type()));
    }
    return Notes.finish(
        json, Metadata.NONE.withDescription(routine.description()), routine.times());
  }

  public static Routine read(DatasetName dataset, ObjectNode request) {
    var json = new JsonFields(request, "");
    return read(dataset.table(json.object("routineReference").requiredText("routineId")), json);
  }

  /// What `edit` makes of a routine, with the times that it had.
  public static Routine edited(Routine old, Edit edit) {
    return read(old.name(), edit.applyTo(toJson(old).put("id", old.name().toString())))
        .with(old.times());
  }

  private static Routine read(TableName name, JsonFields json) {
    JsonFields reference = json.object("routineReference");
    DatasetName dataset = name.dataset();
    TableName given =
        new DatasetName(
                reference.text("projectId", dataset.project()),
                reference.text("datasetId", dataset.dataset()))
            .table(reference.text("routineId", name.table()));
    if (!given.equals(name)) {
      throw FreshetException.invalid("routineReference names " + given + ", but the URL " + name);
    }
    String language = json.text("language", "SQL");
    if (!language.equals("SQL") && !language.equals("LANGUAGE_UNSPECIFIED")) {
      throw notImplemented("routines in " + language);
    }
    if (json.requiredText("routineType").equals("AGGREGATE_FUNCTION")) {
      throw notImplemented("aggregate functions in SQL");
    }
    Routine.Kind kind = named(Routine.Kind.values(), json, "routineType");
    var routine =
        new Routine(
            name,
            kind,
            json.objects("arguments").stream().map(RoutineResource::parameter).toList(),
            kind == Routine.Kind.SCALAR_FUNCTION && json.has("returnType")
                ? StandardTypes.read(json.object("returnType"))
                : null,
            kind == Routine.Kind.TABLE_VALUED_FUNCTION
                ? json.object("returnTableType").objects("columns").stream()
                    .map(
                        it ->
                            Field.of(
                                it.requiredText("name"), StandardTypes.read(it.object("type"))))
                    .toList()
                : List.of(),
            json.requiredText("definitionBody"),
            null,
            json.text("description"),
            Times.NONE);
    // The first three are output only, and the others change nothing in SQL.
    json.accept("etag", "creationTime", "lastModifiedTime", "determinismLevel", "strictMode");
    json.refuseUnbuilt();
    return routine;
  }

  private static Routine.Parameter parameter(JsonFields json) {
    var parameter =
        new Routine.Parameter(
            json.requiredText("name"),
            json.text("argumentKind", "").equals("ANY_TYPE")
                ? null
                : StandardTypes.read(json.object("dataType")),
            json.text("mode", "MODE_UNSPECIFIED").equals("MODE_UNSPECIFIED")
                ? null
                : named(Routine.Mode.values(), json, "mode"));
    json.refuseUnbuilt();
    return parameter;
  }

  private static <E extends Enum<E>> E named(E[] choices, JsonFields json, String field) {
    String text = json.requiredText(field);
    return Stream.of(choices)
        .filter(it -> it.name().equals(text))
        .findFirst()
        .orElseThrow(() -> json.invalid(field, "one of " + List.of(choices)));
  }
}
