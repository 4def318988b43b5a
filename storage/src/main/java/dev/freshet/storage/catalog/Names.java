package dev.freshet.storage.catalog;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.freshet.storage.error.FreshetException;
import dev.freshet.storage.table.DatasetName;
import dev.freshet.storage.table.TableColumn;
import dev.freshet.storage.type.TypeLimits;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;

/// BigQuery's rules for the names of what is created.
public final class Names {
  private static final Pattern PROJECT = Pattern.compile("[\\w.:-]{1,1024}");
  private static final Pattern DATASET = Pattern.compile("\\w{1,1024}");
  private static final Pattern ROUTINE = Pattern.compile("\\w{1,256}");
  private static final Pattern TABLE =
      Pattern.compile("[\\p{L}\\p{M}\\p{N}\\p{Pc}\\p{Pd}\\p{Zs}]+");
  private static final int MAX_TABLE_BYTES = 1024;
  private static final int MAX_COLUMN_LENGTH = 300;
  private static final int MAX_COLUMNS = 10_000;

  /// These begin the names of pseudo-columns.
  private static final List<String> RESERVED_PREFIXES =
      List.of("_PARTITION", "_TABLE_", "_FILE_", "_CHANGE_TYPE", "_CHANGE_SEQUENCE_NUMBER");

  private Names() {}

  public static void checkDataset(DatasetName name) {
    if (!PROJECT.matcher(name.project()).matches()) {
      throw invalid("project ID", name.project(), "use up to 1024 letters, digits and - _ . :");
    }
    if (!DATASET.matcher(name.dataset()).matches()) {
      throw invalid("dataset ID", name.dataset(), "use up to 1024 letters, digits and underscores");
    }
  }

  static void checkTable(String name) {
    if (!TABLE.matcher(name).matches() || name.getBytes(UTF_8).length > MAX_TABLE_BYTES) {
      throw invalid(
          "table ID",
          name,
          "use up to 1024 bytes of letters, digits, underscores, dashes and spaces");
    }
  }

  static void checkRoutine(String name) {
    if (!ROUTINE.matcher(name).matches()) {
      throw invalid("routine ID", name, "use up to 256 letters, digits and underscores");
    }
  }

  static void checkColumns(List<TableColumn> columns) {
    if (columns.size() > MAX_COLUMNS) {
      throw FreshetException.invalid(
          "Too many columns: " + columns.size() + ", and the limit is " + MAX_COLUMNS);
    }
    Set<String> seen = new HashSet<>();
    for (TableColumn column : columns) {
      String name = column.name();
      TypeLimits.check(column.type());
      String upper = name.toUpperCase(Locale.ROOT);
      if (name.isEmpty() || name.codePointCount(0, name.length()) > MAX_COLUMN_LENGTH) {
        throw invalid("field name", name, "use 1 to " + MAX_COLUMN_LENGTH + " characters");
      }
      for (String prefix : RESERVED_PREFIXES) {
        if (upper.startsWith(prefix)) {
          throw invalid("field name", name, "the prefix " + prefix + " is reserved");
        }
      }
      if (!seen.add(name.toLowerCase(Locale.ROOT))) {
        throw FreshetException.invalid("Field " + name + " already exists in schema");
      }
    }
  }

  private static FreshetException invalid(String kind, String name, String rule) {
    return FreshetException.invalid("Invalid " + kind + " \"" + name + "\": " + rule);
  }
}
