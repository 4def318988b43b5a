package dev.freshet.storage.table;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/// What users note about a dataset, table or view. None of it changes an answer.
public record Metadata(
    @Nullable String description,
    @Nullable String friendlyName,
    @Nullable String location,
    Map<String, String> labels) {
  public static final Metadata NONE = new Metadata(null, null, null, Map.of());

  public Metadata {
    labels = Map.copyOf(labels);
  }
}
