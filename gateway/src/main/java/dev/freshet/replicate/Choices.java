package dev.freshet.replicate;

import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/// What the user asked of a stream. A table goes by its name in the dataset or by `schema.table`.
///
/// @param tables patterns with `*`; none means all
/// @param excludedColumns each as `table.column`
/// @param once whether to stop on catching up with the source
public record Choices(
    List<String> tables,
    List<String> excludedColumns,
    List<String> appendOnly,
    Map<String, String> partitionBy,
    List<String> resync,
    boolean resyncAll,
    boolean replay,
    boolean verify,
    boolean once) {
  /// Whether a table that goes by any of `names` is replicated.
  public boolean selects(List<String> names) {
    return tables.isEmpty() || tables.stream().anyMatch(pattern -> matches(pattern, names));
  }

  public boolean excludes(List<String> names, String column) {
    return names.stream().anyMatch(name -> excludedColumns.contains(name + "." + column));
  }

  public boolean isAppendOnly(List<String> names) {
    return names.stream().anyMatch(appendOnly::contains);
  }

  public @Nullable String partitioningOf(List<String> names) {
    return names.stream().map(partitionBy::get).filter(Objects::nonNull).findFirst().orElse(null);
  }

  public static boolean matches(String pattern, List<String> names) {
    String regex = Stream.of(pattern.split("\\*", -1)).map(Pattern::quote).collect(joining(".*"));
    return names.stream().anyMatch(name -> name.matches(regex));
  }
}
