package dev.freshet.server.export;

import dev.freshet.server.json.JsonFields;
import dev.freshet.server.load.CsvSettings;
import dev.freshet.sql.relation.Lists;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.export.ExportOptions;
import dev.freshet.storage.format.Compression;
import dev.freshet.storage.format.FileFormat;
import dev.freshet.storage.location.Address;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/// Where an export goes and in what form, from the fields of a job's `configuration.extract`.
///
/// @param uris several only if each has a wildcard
public record ExportRequest(List<Address> uris, ExportOptions options, boolean overwrites) {
  /// Reads and checks `extract`, whose other fields the caller has read.
  ///
  /// @param own what BigQuery has no option for
  public static ExportRequest parse(JsonFields extract, JsonFields own, boolean overwrites) {
    List<String> uris = extract.strings("destinationUris");
    String only = extract.text("destinationUri");
    List<Address> addresses =
        Lists.map(uris.isEmpty() && only != null ? List.of(only) : uris, Address::parse);
    if (addresses.isEmpty()) {
      throw FreshetException.invalid("An export needs a destination URI");
    }
    for (Address address : addresses) {
      if (address.path().isEmpty() || address.path().endsWith("/")) {
        throw FreshetException.invalid(
            address + " names no file. End it with a name such as part-*.csv");
      }
      if (addresses.size() > 1 && !address.hasWildcard()) {
        throw extract.invalid("destinationUris", "a * in each of several URIs");
      }
    }
    if (Set.copyOf(addresses).size() < addresses.size()) {
      throw extract.invalid("destinationUris", "each URI once");
    }
    FileFormat format = FileFormat.named(extract.text("destinationFormat", "CSV"));
    char delimiter =
        Objects.requireNonNullElse(CsvSettings.character(extract, "fieldDelimiter"), ',');
    if (delimiter == '"') {
      throw extract.invalid("fieldDelimiter", "another character than the quote");
    }
    var options =
        new ExportOptions(
            format,
            compression(extract, format),
            extract.flag("printHeader", true),
            delimiter,
            own.flag("escapeFormulas", true),
            extract.flag("useAvroLogicalTypes", false));
    extract.refuseUnbuilt();
    own.refuseUnknown();
    return new ExportRequest(addresses, options, overwrites);
  }

  private static Compression compression(JsonFields extract, FileFormat format) {
    String name = extract.text("compression", "NONE");
    return Compression.of(format).stream()
        .filter(compression -> compression.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                extract.invalid(
                    "compression", "for " + format + ", one of " + Compression.of(format)));
  }
}
