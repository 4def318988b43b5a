package dev.freshet.sql.analysis;

import static dev.freshet.storage.error.FreshetException.invalidQuery;
import static dev.freshet.storage.error.FreshetException.notImplemented;
import static dev.freshet.storage.type.ScalarType.STRING;

import dev.freshet.sql.syntax.Option;
import dev.freshet.sql.syntax.SqlExpression;
import dev.freshet.sql.syntax.SqlExpression.BoolLiteral;
import dev.freshet.sql.syntax.SqlExpression.NullLiteral;
import dev.freshet.storage.error.Position;
import dev.freshet.storage.table.Metadata;
import dev.freshet.storage.type.ArrayType;
import dev.freshet.storage.type.StructType;
import dev.freshet.storage.type.Type;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/// Binds OPTIONS lists. An option that Freshet would ignore is refused, unless it is set to NULL or
/// FALSE, which asks for nothing.
record OptionBinder(Analysis analysis) {
  private static final Set<String> UNBUILT =
      Set.of(
          "data_policies",
          "default_collation",
          "default_kms_key_name",
          "default_partition_expiration_days",
          "default_rounding_mode",
          "default_table_expiration_days",
          "enable_change_history",
          "enable_fine_grained_mutations",
          "expiration_timestamp",
          "failover_reservation",
          "file_format",
          "is_case_insensitive",
          "is_primary",
          "kms_key_name",
          "max_staleness",
          "max_time_travel_hours",
          "partition_expiration_days",
          "primary_replica",
          "privacy_policy",
          "require_partition_filter",
          "rounding_mode",
          "storage_billing_model",
          "storage_uri",
          "table_format",
          "tags");

  private static final Type LABELS = new ArrayType(StructType.anonymous(List.of(STRING, STRING)));

  Metadata dataset(List<Option> options) {
    return metadata(options, Set.of("description", "friendly_name", "labels", "location"));
  }

  /// For a view too.
  Metadata table(List<Option> options) {
    return metadata(options, Set.of("description", "friendly_name", "labels"));
  }

  @Nullable String columnDescription(List<Option> options) {
    return metadata(options, Set.of("description")).description();
  }

  private Metadata metadata(List<Option> options, Set<String> allowed) {
    Map<String, SqlExpression> values = new HashMap<>();
    for (Option option : options) {
      String name = option.name().text().toLowerCase(Locale.ROOT);
      Position position = option.name().position();
      if (values.put(name, option.value()) != null) {
        throw invalidQuery("Duplicate option specified for '" + name + "'").at(position);
      }
      if (UNBUILT.contains(name)) {
        if (!isOff(option.value())) {
          throw notImplemented("the option " + name).at(position);
        }
      } else if (!allowed.contains(name)) {
        throw invalidQuery("Unknown option: " + name + Spelling.suggestion(name, allowed.stream()))
            .at(position);
      }
    }
    return new Metadata(
        (String) value(values, "description", STRING),
        (String) value(values, "friendly_name", STRING),
        (String) value(values, "location", STRING),
        labels(value(values, "labels", LABELS)));
  }

  private @Nullable Object value(Map<String, SqlExpression> values, String name, Type type) {
    SqlExpression value = values.get(name);
    return value == null
        ? null
        : ExpressionBinder.constant(analysis, value, type, "The option " + name);
  }

  private static Map<String, String> labels(@Nullable Object pairs) {
    Map<String, String> labels = new HashMap<>();
    if (pairs instanceof List<?> list) {
      for (Object label : list) {
        if (!(label instanceof List<?> pair
            && pair.getFirst() instanceof String key
            && pair.getLast() instanceof String value)) {
          throw invalidQuery("A label's key and value cannot be NULL");
        }
        if (labels.put(key, value) != null) {
          throw invalidQuery("Duplicate label key: " + key);
        }
      }
    }
    return labels;
  }

  private static boolean isOff(SqlExpression value) {
    return value instanceof NullLiteral || (value instanceof BoolLiteral bool && !bool.value());
  }
}
