package dev.freshet.storage.format;

/// How a CSV row may differ from the table's shape.
///
/// @param jagged whether it may lack its last fields, which are then NULL
/// @param ignoresUnknown whether it may have values for which there is no column
public record Slack(boolean jagged, boolean ignoresUnknown) {
  public static final Slack NONE = new Slack(false, false);
}
