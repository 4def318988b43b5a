package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;

import dev.freshet.sql.relation.Lists;
import dev.freshet.sql.syntax.Definition;
import dev.freshet.sql.syntax.Identifier;
import dev.freshet.sql.syntax.Option;
import dev.freshet.sql.syntax.Transfer;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.Type;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/// Binds LOAD DATA and EXPORT DATA.
record TransferBinder(Analysis analysis) {
  private static final Map<Type, List<String>> OF_LOAD =
      Map.of(
          ScalarType.STRING,
          List.of(
              "format",
              "compression",
              "encoding",
              "field_delimiter",
              "quote",
              "null_marker",
              "source_column_match",
              "time_zone",
              "map_target_type",
              "decimal_separator",
              "date_order"),
          ScalarType.BOOL,
          List.of(
              "allow_jagged_rows",
              "allow_quoted_newlines",
              "ignore_unknown_values",
              "preserve_ascii_control_characters",
              "enable_list_inference",
              "enum_as_string",
              "enable_logical_types",
              "use_avro_logical_types"),
          ScalarType.INT64,
          List.of("max_bad_records", "skip_leading_rows"),
          new ArrayType(ScalarType.STRING),
          List.of("uris", "null_markers", "decimal_target_types"));
  private static final Map<Type, List<String>> OF_EXPORT =
      Map.of(
          ScalarType.STRING,
          List.of("uri", "format", "compression", "field_delimiter"),
          ScalarType.BOOL,
          List.of("header", "overwrite", "use_avro_logical_types", "escape_formulas"));
  private static final Set<String> UNBUILT =
      Set.of(
          "column_name_character_map",
          "date_format",
          "datetime_format",
          "time_format",
          "timestamp_format",
          "file_set_spec_type",
          "hive_partition_uri_prefix",
          "require_hive_partition_filter",
          "json_extension",
          "projection_fields",
          "reference_file_schema_uri",
          "bigtable_options",
          "spanner_options",
          "auto_create_column_families");

  BoundTransfer bind(Transfer statement) {
    return switch (statement) {
      case Transfer.Load load -> load(load);
      case Transfer.Export export -> export(export);
    };
  }

  private BoundTransfer load(Transfer.Load load) {
    Definition.CreateTable table = load.table();
    if (!table.keys().isEmpty()) {
      throw notImplemented("keys in LOAD DATA; create the table first")
          .at(table.keys().getFirst().position());
    }
    return new BoundTransfer.Load(
        analysis.names().table(table.name()),
        load.overwrite(),
        Lists.map(table.columns(), new ColumnAlteration(analysis)::define),
        load.partitionBy(),
        Lists.map(table.clusterBy(), Identifier::text),
        new OptionBinder(analysis).table(Metadata.NONE, table.options()),
        options(load.files(), OF_LOAD, "uris"));
  }

  private BoundTransfer export(Transfer.Export export) {
    BoundQuery rows =
        Results.withNamedFields(
            analysis, Results.asColumns(analysis, analysis.query(export.query())));
    Layouts.checkColumns(DefinitionBinder.namedColumns(rows, "EXPORT DATA"));
    return new BoundTransfer.Export(
        Results.finish(analysis, rows), options(export.options(), OF_EXPORT, "uri"));
  }

  private Map<String, Object> options(
      List<Option> options, Map<Type, List<String>> allowed, String required) {
    Map<String, Type> types = new TreeMap<>();
    allowed.forEach((type, names) -> names.forEach(name -> types.put(name, type)));
    Set<String> seen = new HashSet<>();
    Map<String, Object> values = new HashMap<>();
    for (Option option : options) {
      String name = option.name().text().toLowerCase(Locale.ROOT);
      Position position = option.name().position();
      Type type = types.get(name);
      if (!seen.add(name)) {
        throw invalidQuery("Duplicate option specified for '" + name + "'").at(position);
      }
      if (type == null) {
        throw (UNBUILT.contains(name)
                ? notImplemented("the option " + name)
                : invalidQuery(
                    "Unknown option: " + name + Spelling.suggestion(name, types.keySet().stream())))
            .at(position);
      }
      Object value =
          ExpressionBinder.constant(analysis, option.value(), type, "The option " + name);
      if (value != null) {
        values.put(name, value);
      }
    }
    if (!values.containsKey(required)) {
      throw invalidQuery("The option " + required + " is required");
    }
    return values;
  }
}
