package dev.freshet.storage.format;

import dev.freshet.storage.error.FreshetException;
import java.util.Locale;

/// The formats that are loaded and exported.
public enum FileFormat {
  CSV,
  /// JSON Lines.
  JSON,
  PARQUET,
  AVRO;

  /// The format by one of BigQuery's names for it, in any letter case.
  public static FileFormat named(String name) {
    return switch (name.toUpperCase(Locale.ROOT)) {
      case "CSV" -> CSV;
      case "NEWLINE_DELIMITED_JSON", "JSON" -> JSON;
      case "PARQUET" -> PARQUET;
      case "AVRO" -> AVRO;
      case "ORC", "DATASTORE_BACKUP", "ML_TF_SAVED_MODEL", "ML_XGBOOST_BOOSTER" ->
          throw FreshetException.notImplemented("the file format " + name);
      default ->
          throw FreshetException.invalid(
              "Unknown file format \"%s\": use CSV, NEWLINE_DELIMITED_JSON, PARQUET or AVRO"
                  .formatted(name));
    };
  }

  /// Whether its files are text, and so carry no schema.
  public boolean isText() {
    return this == CSV || this == JSON;
  }
}
