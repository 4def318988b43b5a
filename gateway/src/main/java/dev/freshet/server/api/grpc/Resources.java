package dev.freshet.server.api.grpc;

import com.google.protobuf.Timestamp;
import dev.freshet.storage.catalog.Names;
import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.format.FileValues;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.TableName;
import dev.freshet.storage.type.Longs;
import dev.freshet.storage.type.ScalarType;
import dev.freshet.storage.type.ValueText;
import java.time.Instant;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/// The names and times in the API's messages.
final class Resources {
  /// A store has no location, and this is BigQuery's default.
  static final String LOCATION = "us";

  private static final Pattern TABLE =
      Pattern.compile("projects/([^/]+)/datasets/([^/]+)/tables/([^/]+)");

  private Resources() {}

  /// The table, with its decorator if it has one.
  static TableName table(String path) {
    Matcher parts = TABLE.matcher(path);
    if (!parts.matches()) {
      throw FreshetException.invalid(
          "Invalid table name '%s': expected projects/P/datasets/D/tables/T"
              .formatted(ValueText.excerpt(path)));
    }
    var dataset = new DatasetName(parts.group(1), parts.group(2));
    Names.checkDataset(dataset);
    return dataset.table(parts.group(3));
  }

  static Timestamp timestamp(Instant time) {
    return Timestamp.newBuilder()
        .setSeconds(time.getEpochSecond())
        .setNanos(time.getNano())
        .build();
  }

  static Instant instant(Timestamp time) {
    Instant whole =
        Longs.instant(
            FileValues.inRange(ScalarType.TIMESTAMP, FileValues.micros(time.getSeconds(), 1)));
    return whole.plusNanos(time.getNanos());
  }
}
