package dev.freshet.server.load;

import com.fasterxml.jackson.databind.JsonNode;
import dev.freshet.engine.function.Environment;
import dev.freshet.server.destination.DestinationOptions;
import dev.freshet.server.destination.DestinationOptions.WriteDisposition;
import dev.freshet.server.json.JsonFields;
import dev.freshet.server.json.RestSchema;
import dev.freshet.sql.relation.Lists;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.CsvOptions;
import dev.freshet.storage.format.FileFormat;
import dev.freshet.storage.format.Notation;
import dev.freshet.storage.format.ReadOptions;
import dev.freshet.storage.format.TypeChoices;
import dev.freshet.storage.location.Address;
import dev.freshet.storage.table.Field;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.nio.charset.Charset;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/// A job's `configuration.load`, checked. What BigQuery has no option for is under `freshet`.
///
/// @param schema empty if none was given
/// @param uris none for an upload
/// @param files how an upload divides into files, which lie end to end; none if it is one
/// @param zone that of a TIMESTAMP that names none, if it is not the default
public record LoadRequest(
    DestinationOptions destination,
    List<Field> schema,
    FileFormat format,
    List<Address> uris,
    List<UploadedFile> files,
    Charset encoding,
    @Nullable ZoneId zone,
    CsvOptions csv,
    TypeChoices types) {
  private static final int MAX_URIS = 10_000;

  record UploadedFile(String name, long bytes) {}

  public static LoadRequest parse(String project, JsonNode json) {
    JsonFields load = new JsonFields(json, "configuration.load");
    JsonFields own = load.object("freshet");
    return parse(
        load,
        own,
        DestinationOptions.parse(
            load, project, WriteDisposition.WRITE_APPEND, own.text("partitionBy")),
        load.has("schema") ? RestSchema.fromJson(load.get("schema")) : List.of());
  }

  /// Reads what is said of the files, where the table is settled.
  public static LoadRequest parse(
      JsonFields load, JsonFields own, DestinationOptions destination, List<Field> schema) {
    FileFormat format = FileFormat.named(load.text("sourceFormat", "CSV"));
    String zone = load.text("timeZone");
    LoadRequest request =
        new LoadRequest(
            destination,
            schema,
            format,
            Lists.map(load.strings("sourceUris"), Address::parse),
            Lists.map(
                own.objects("files"),
                file -> new UploadedFile(file.requiredText("name"), file.count("bytes", 0))),
            encoding(load.text("encoding", "UTF-8")),
            zone == null ? null : ValueText.zone(zone),
            CsvSettings.parse(load, own, format),
            types(load));
    if (request.uris.size() > MAX_URIS) {
      throw load.invalid("sourceUris", "at most " + MAX_URIS + " URIs");
    }
    // Control characters are always kept.
    load.accept("preserveAsciiControlCharacters");
    load.refuseUnbuilt();
    own.refuseUnknown();
    return request;
  }

  private static Charset encoding(String name) {
    try {
      return Charset.forName(name.toUpperCase(Locale.ROOT).replaceFirst("^UTF_", "UTF-"));
    } catch (IllegalArgumentException _) {
      throw FreshetException.invalid(
          "Unknown encoding \"" + name + "\": use a name such as UTF-8, windows-1252 or UTF-16");
    }
  }

  private static TypeChoices types(JsonFields load) {
    // bq spells these options in snake case.
    JsonFields parquet = load.object("parquetOptions");
    String maps =
        parquet.text(
            "mapTargetType", parquet.text("map_target_type", "MAP_TARGET_TYPE_UNSPECIFIED"));
    if (!maps.matches("ARRAY_OF_STRUCT|MAP_TARGET_TYPE_UNSPECIFIED")) {
      throw parquet.invalid("mapTargetType", "ARRAY_OF_STRUCT");
    }
    List<String> decimals = load.strings("decimalTargetTypes");
    if (!decimals.stream().allMatch(type -> type.matches("NUMERIC|BIGNUMERIC|STRING"))) {
      throw load.invalid("decimalTargetTypes", "some of NUMERIC, BIGNUMERIC and STRING");
    }
    var types =
        new TypeChoices(
            parquet.flag("enableListInference", parquet.flag("enable_list_inference", false)),
            maps.equals("ARRAY_OF_STRUCT"),
            parquet.flag("enumAsString", parquet.flag("enum_as_string", false)),
            load.flag("useAvroLogicalTypes", false),
            Lists.map(decimals, ScalarType::valueOf));
    parquet.refuseUnbuilt();
    return types;
  }

  /// Whether the files may say what their columns are.
  boolean detects() {
    return csv.autodetect() || !format.isText();
  }

  long maxBadRecords() {
    return csv.maxBadRows();
  }

  List<UploadedFile> uploadedFiles(long uploadBytes) {
    if (files.isEmpty()) {
      return List.of(new UploadedFile("The uploaded file", uploadBytes));
    }
    if (files.stream().anyMatch(file -> file.bytes() > uploadBytes)
        || files.stream().mapToLong(UploadedFile::bytes).sum() != uploadBytes) {
      throw FreshetException.invalid(
          "Invalid value for configuration.load.freshet.files: expected sizes that add up to the"
              + " upload's "
              + uploadBytes
              + " bytes");
    }
    return files;
  }

  ReadOptions readOptions(Map<String, Notation> dateOrders, String reports) {
    return new ReadOptions(
        format,
        csv.slack().ignoresUnknown(),
        csv.autodetect(),
        dateOrders,
        types,
        maxBadRecords(),
        reports);
  }

  Environment environment(Environment usual) {
    return zone == null ? usual : new Environment(zone.getId(), usual.startMicros());
  }
}
