package dev.freshet.server.job;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.freshet.engine.function.Environment;
import dev.freshet.engine.plan.Step;
import dev.freshet.server.destination.Arrangement;
import dev.freshet.server.destination.DestinationOptions;
import dev.freshet.server.destination.DestinationOptions.WriteDisposition;
import dev.freshet.server.export.ExportRequest;
import dev.freshet.server.export.Exporter;
import dev.freshet.server.json.Json;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.load.LoadRequest;
import dev.freshet.server.load.Loader;
import dev.freshet.server.statement.Effect;
import dev.freshet.server.statement.Transfers;
import dev.freshet.sql.analysis.BoundTransfer;
import dev.freshet.storage.table.DataFile;
import dev.freshet.storage.type.Longs;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Pattern;

/// Runs LOAD DATA and EXPORT DATA by respelling their options as a job's.
record FileStatements(Loader loader, Exporter exporter) implements Transfers {
  private static final Pattern WORD_START = Pattern.compile("_(.)");
  private static final Set<String> OWN =
      Set.of("decimal_separator", "date_order", "escape_formulas");
  private static final Set<String> OF_PARQUET =
      Set.of("enable_list_inference", "enum_as_string", "map_target_type");
  private static final Set<String> ENUMS =
      Set.of(
          "compression",
          "decimal_separator",
          "date_order",
          "map_target_type",
          "source_column_match");

  @Override
  public Effect.Load load(BoundTransfer.Load load, Environment environment) {
    ObjectNode json =
        respell(
            load.options(),
            Map.of(
                "uris",
                "sourceUris",
                "format",
                "sourceFormat",
                "enable_logical_types",
                "useAvroLogicalTypes"));
    JsonFields files = new JsonFields(json.put("autodetect", load.columns().isEmpty()), "FILES");
    // A compressed file is known by its first bytes.
    if (!files.text("compression", "GZIP").matches("GZIP|NONE")) {
      throw files.invalid("compression", "GZIP");
    }
    String partitionBy = load.partitionBy();
    var destination =
        new DestinationOptions(
            load.table(),
            null,
            true,
            load.overwrite() ? WriteDisposition.WRITE_TRUNCATE : WriteDisposition.WRITE_APPEND,
            new Arrangement(
                partitionBy == null ? null : new Arrangement.Expression(partitionBy),
                load.clusterBy()),
            load.metadata(),
            Set.of());
    LoadRequest request =
        LoadRequest.parse(files, files.object("freshet"), destination, load.columns());
    return new Effect.Load(FileJobs.statistics(loader.load(request, null, environment)));
  }

  @Override
  public Effect.Export export(
      BoundTransfer.Export export,
      Environment environment,
      Function<Step.Export, List<DataFile>> run) {
    ObjectNode json =
        respell(
            export.options(),
            Map.of(
                "uri", "destinationUri", "format", "destinationFormat", "header", "printHeader"));
    json.putIfAbsent("printHeader", json.booleanNode(false));
    JsonFields options = new JsonFields(json, "OPTIONS");
    ExportRequest request =
        ExportRequest.parse(options, options.object("freshet"), options.flag("overwrite", false));
    Exporter.Exported exported =
        exporter.export(
            request, export.query().fields(), Longs.instant(environment.startMicros()), run);
    return new Effect.Export(exported.fileCounts().getFirst(), exported.rows());
  }

  private static ObjectNode respell(Map<String, Object> options, Map<String, String> renamed) {
    ObjectNode json = Json.object();
    options.forEach(
        (name, value) -> {
          String camel =
              WORD_START.matcher(name).replaceAll(start -> start.group(1).toUpperCase(Locale.ROOT));
          String key = renamed.getOrDefault(name, camel);
          ObjectNode holder =
              OWN.contains(name)
                  ? json.withObjectProperty("freshet")
                  : OF_PARQUET.contains(name) ? json.withObjectProperty("parquetOptions") : json;
          if (value instanceof List<?> list) {
            ArrayNode array = holder.putArray(key);
            list.forEach(element -> array.add((String) element));
          } else {
            String text = value.toString();
            holder.put(key, ENUMS.contains(name) ? text.toUpperCase(Locale.ROOT) : text);
          }
        });
    return json;
  }
}
